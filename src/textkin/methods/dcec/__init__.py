"""DCEC-like: IDEC with the convolutional autoencoder of Guo et al. (2017), run along the alphabetical vocabulary."""

from typing import TYPE_CHECKING

from pydantic import NonNegativeInt, PositiveInt

from textkin.methods.idec import Idec

if TYPE_CHECKING:
    from textkin.methods.neural.autoencoder import Autoencoder


class Dcec(Idec):
    most_texts = 30_000

    widths: tuple[PositiveInt, PositiveInt, PositiveInt] = (32, 64, 128)
    """The filters of the three convolutions."""
    pretrain_epochs: NonNegativeInt = 200
    refresh: PositiveInt | None = 140
    """Steps between refreshes of the target."""

    def caveats(self) -> list[str]:
        return ["our adaptation to text of a method for images"]

    def network(self, terms: int) -> "Autoencoder":
        from textkin.methods.dcec.network import ConvolutionalAutoencoder

        return ConvolutionalAutoencoder(terms, self.widths, self.latent)
