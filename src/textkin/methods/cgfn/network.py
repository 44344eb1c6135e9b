"""CGFN's networks and its representation loss."""

from collections.abc import Callable

from torch import Tensor, nn

from textkin.methods.cgfn import Cgfn
from textkin.methods.neural.gaussians import Gaussian, fuse, kl
from textkin.methods.neural.layers import Mlp
from textkin.methods.neural.reconstruction import squared_error
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Terms

View = Tensor | SparseRows


def contrastive_loss(own: Gaussian, other: Gaussian, project: Callable[[Tensor], Tensor], detach: bool) -> Tensor:
    """L_cfm = ½ KL(h(own) ‖ other) + ½ KL(h(other) ‖ own), averaged over documents. There are no negative pairs."""

    def one_way(source: Gaussian, target: Gaussian) -> Tensor:
        return kl(Gaussian.from_heads(*map(project, source)), target.detach() if detach else target).mean()

    return (one_way(own, other) + one_way(other, own)) / 2


class Network(nn.Module):
    """An encoder for each view (the document, and the mean of its neighbours), one decoder and one projection."""

    def __init__(self, terms: int, settings: Cgfn) -> None:
        super().__init__()
        self.settings = settings
        hidden, latent = settings.hidden, settings.latent
        views = 2 if settings.neighbour_view else 1
        # An encoder's last layer is both heads side by side: mean, then log-variance.
        self.encoders = nn.ModuleList(Mlp([terms, hidden, hidden, 2 * latent]) for _ in range(views))
        self.decoder = Mlp([latent, hidden, hidden, terms])
        if settings.neighbour_view:
            self.projection = Mlp([latent, latent, latent])

    def posteriors(self, views: list[View]) -> tuple[Gaussian, list[Gaussian]]:
        """The fused posterior, and each view's own."""
        outputs = (encoder(view) for encoder, view in zip(self.encoders, views, strict=True))
        each = [Gaussian.from_heads(*output.chunk(2, dim=1)) for output in outputs]
        return fuse(*each) if len(each) == 2 else each[0], each

    def forward(self, views: list[View]) -> tuple[Tensor, Terms]:
        """The fused means, and the terms of L_rep = L_rec + β·L_prior + α·L_cfm."""
        fused, each = self.posteriors(views)
        terms = {
            "reconstruction": squared_error(self.decoder(fused.sample()), views[0]),
            "prior": self.settings.beta * kl(fused).mean(),
        }
        if self.settings.neighbour_view:
            contrast = contrastive_loss(each[0], each[1], self.projection, self.settings.detach_targets)
            terms["contrastive"] = self.settings.alpha * contrast
        return fused.mean, terms
