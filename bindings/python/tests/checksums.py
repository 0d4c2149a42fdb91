"""The checksum that the worked games record after each input. See vectors/README.md."""


def checksum(game):
    total = 0
    for byte in game.board.tobytes() + game.action_mask().tobytes():
        total = (total * 31 + byte) % 65521
    return total
