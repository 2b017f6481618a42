"""Sphinx's settings for the book. scripts/book gathers the pages and runs Sphinx on them."""

import tfml

project = "tfml"
release = tfml.__version__
language = "en"

extensions = [
    "myst_nb",
    "numpydoc",
    "scripts.book.formulas",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.githubpages",
    "sphinx.ext.mathjax",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",
    "sphinx_copybutton",
]

# The notebooks. They show their stored outputs, and their Markdown is read as Jupyter reads it.
nb_execution_mode = "off"
nb_code_prompt_show = "Show the code that draws this picture"
nb_code_prompt_hide = "Hide the code"
nb_render_image_options = {"alt": "The picture that the code above draws."}  # Unless it says more.
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # They would turn an option's "--" into a dash, and a prime into a quote.

# The reference. The docstrings give each argument's shape, which says more than its annotation.
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autosummary_generate = False
add_module_names = False
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"
copybutton_exclude = ".linenos, .gp, .go"  # An example is copied without its prompts and results.

html_theme = "sphinx_book_theme"
html_title = "tfml"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["book.css"]
html_sourcelink_suffix = ""
html_show_copyright = False
html_theme_options = {
    "footer_content_items": ["extra-footer.html"],
    "extra_footer": f"tfml {release}. The code is under the MIT licence, and each data set has "
    "its own terms.",
    "home_page_in_toc": True,
    "max_navbar_depth": 2,
    "navbar_persistent": [],
    "use_fullscreen_button": False,
}
