import pytest
import scipy.sparse as sp
import torch
from torch.distributions import kl_divergence
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from tests.methods.test_gaussians import normal, random_gaussian
from tests.methods.test_layers import assert_same_with_gradients, random_rows
from textkin.methods.dcec.network import ConvolutionalAutoencoder
from textkin.methods.neural.autoencoder import Autoencoder
from textkin.methods.neural.gaussians import Gaussian, kl
from textkin.methods.neural.graph import row_normalised
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.registry import create
from textkin.methods.sdcn.network import Network
from textkin.methods.vade.training import Mixture
from textkin.methods.vgae import training as vgae

CPU = torch.device("cpu")


def random_links(rng, n):
    links = torch.tensor(rng.random((n, n)) < 0.2)
    return (links | links.T | torch.eye(n, dtype=torch.bool)).float()


def test_vade_with_one_standard_component_is_the_vae(rng):
    posterior = random_gaussian(6, 4)
    divergence = Mixture(torch.zeros(1, 4)).divergence(posterior, posterior.sample())
    torch.testing.assert_close(divergence, kl(posterior).mean())


def test_vades_prior_term_matches_loops(rng):
    mixture, posterior = Mixture(torch.randn(3, 2)).double(), random_gaussian(5, 2)
    for parameter in mixture.parameters():
        torch.nn.init.normal_(parameter)
    z, shares, total = posterior.sample(), mixture.logits.softmax(0), 0
    components = [normal(Gaussian(*pair)) for pair in zip(mixture.means, mixture.log_variances, strict=True)]
    for i in range(5):
        weights = [shares[c] * components[c].log_prob(z[i]).sum().exp() for c in range(3)]
        own = normal(Gaussian(posterior.mean[i], posterior.log_variance[i]))
        for c, r in enumerate(weight / sum(weights) for weight in weights):
            total += r * (kl_divergence(own, components[c]).sum() + (r / shares[c]).log())
    torch.testing.assert_close(mixture.divergence(posterior, z), total / 5)


def test_vgaes_edge_loss_equals_the_dense_weighted_cross_entropy(rng, monkeypatch):
    monkeypatch.setattr(vgae, "BLOCK_CELLS", 30)
    links, z = random_links(rng, 10), torch.randn(10, 3, requires_grad=True)
    edges = links.sum()
    plain = binary_cross_entropy_with_logits(z @ z.T, links, pos_weight=(100 - edges) / edges) * 50 / (100 - edges)
    assert_same_with_gradients(vgae.edge_loss(z, SparseRows(sp.csr_array(links.numpy()), CPU)), plain, [z])


def plain_sdcn(network, x, a, settings):
    """The losses with dense arrays, layer by layer."""
    own = mixed = x
    for index, graph in enumerate(network.graph_encoder[:-1]):
        layer = network.encoder.layers[index]
        own = (mixed if settings.reinforce else own) @ layer.weight + layer.bias
        own = own.relu() if index < 2 else own
        mixed = ((a @ mixed @ graph.weight).relu() + own) / 2
    z = (a @ mixed @ network.graph_encoder[-1].weight).softmax(1)
    q = torch.nn.functional.normalize(1 / (1 + torch.cdist(own, network.centres) ** 2), p=1)
    p = torch.nn.functional.normalize(q**2 / q.sum(0), p=1).detach()
    output = network.decoder(own)
    terms = {
        "reconstruction": mse_loss(output, x) + settings.neighbourhood_weight * mse_loss(output, x + a @ x),
        "code clustering": settings.code_weight * (p * (p / q).log()).sum(1).mean(),
        "graph clustering": 0.01 * (p * (p / z).log()).sum(1).mean(),
    }
    if settings.graph_decoder:
        for graph, hidden in zip(network.graph_decoder, network.decoder.hidden(own), strict=False):
            mixed = ((a @ mixed @ graph.weight).relu() + hidden) / 2
        terms["graph reconstruction"] = mse_loss(a @ mixed @ network.graph_decoder[-1].weight, x)
    return terms


def graph_network(name, x, links, **changes):
    torch.manual_seed(0)
    settings = create(name, widths=[6, 8], latent=3, **changes)
    adjacency = SparseRows(row_normalised(sp.csr_array(links.numpy())), CPU)
    network = Network(Autoencoder.dense(x.width, settings), x, adjacency, 2, settings)
    torch.nn.init.normal_(network.centres)
    return network


@pytest.mark.parametrize("name", ["sdcn", "sedcn", "sdcms", "dsedc"])
def test_the_sparse_graph_networks_equal_their_dense_equations(rng, name):
    (x, dense), links = random_rows(rng, 10, 7), random_links(rng, 10)
    network = graph_network(name, x, links)
    ours, plain = network(), plain_sdcn(network, dense, links / links.sum(1, keepdim=True), network.settings)
    torch.testing.assert_close(ours, plain)
    assert_same_with_gradients(sum(ours.values()), sum(plain.values()), list(network.parameters()))


def test_sedcn_without_its_neighbourhood_target_reconstructs_as_sdcn_does(rng):
    x, links = random_rows(rng, 10, 7)[0], random_links(rng, 10)
    reduced, sdcn = graph_network("sedcn", x, links, neighbourhood_weight=0), graph_network("sdcn", x, links)
    assert reduced()["reconstruction"] == sdcn()["reconstruction"]


@pytest.mark.parametrize("terms", [3, 16, 21])
def test_the_convolutional_autoencoder_gives_back_any_vocabulary_size(rng, terms):
    x, dense = random_rows(rng, 4, terms)
    network = ConvolutionalAutoencoder(terms, (2, 3, 4), 5)
    codes, losses = network(x)
    assert codes.shape == (4, 5)
    torch.testing.assert_close(losses["reconstruction"], mse_loss(network.decoder(codes), dense))
