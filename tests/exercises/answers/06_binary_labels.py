from tfml.backend import tf


def binary_cofi_cost(X, W, b, Y, R, lambda_):
    logits = tf.matmul(X, W, transpose_b=True) + b
    losses = tf.nn.sigmoid_cross_entropy_with_logits(Y, logits)
    return tf.reduce_sum(R * losses) + lambda_ * (tf.nn.l2_loss(X) + tf.nn.l2_loss(W))


LIBRARY_LOSS = "tf.nn.sigmoid_cross_entropy_with_logits(Y, logits)"
AS_LECTURED = "-Y * tf.math.log(f := tf.sigmoid(logits)) - (1 - Y) * tf.math.log(1 - f)"
WRONG = {
    "binary_cofi_cost": [
        ("unseen as dislike", {LIBRARY_LOSS: AS_LECTURED, "R * losses": "losses"}),
        ("no sigmoid", {LIBRARY_LOSS: AS_LECTURED.replace("tf.sigmoid", "")}),
        ("sign", {LIBRARY_LOSS: f"-({AS_LECTURED})"}),
        ("log 0", {LIBRARY_LOSS: AS_LECTURED}),
        ("log 0", {LIBRARY_LOSS: AS_LECTURED.replace("1 - f", "1 - f + 1e-12")}),
        (None, {"(Y, logits)": "(logits, Y)"}),
    ]
}
