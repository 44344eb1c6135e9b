import pytest
import torch

from textkin.augment.implicit import erased_tokens, replace_tokens

VOCABULARY = torch.tensor([100, 200, 300, 400])


def seeded():
    return torch.Generator().manual_seed(0)


def content_mask(lengths):
    positions = torch.arange(max(lengths) + 2)
    return (positions > 0) & (positions <= torch.tensor(lengths)[:, None])


def test_erasing_follows_the_rate_and_touches_only_content():
    content = content_mask([10, 30] * 1000)
    erased = erased_tokens(content, 0.3, seeded())
    assert not erased[~content].any()
    assert erased[content].float().mean().item() == pytest.approx(0.3, abs=0.01)


def test_one_content_token_is_spared():
    assert erased_tokens(content_mask([0, 1, 2, 5]), 1, seeded()).sum(dim=1).tolist() == [0, 0, 1, 4]


def test_the_spared_token_can_be_any():
    shares = erased_tokens(content_mask([4] * 4000), 1, seeded()).float().mean(dim=0)
    assert shares.tolist() == pytest.approx([0, 0.75, 0.75, 0.75, 0.75, 0], abs=0.03)


def test_replacements_are_drawn_uniformly_from_the_vocabulary():
    content = content_mask([1, 20] * 1000)
    ids = torch.full(content.shape, 7)
    noisy = replace_tokens(ids, content, 0.4, VOCABULARY, seeded())
    assert (ids == 7).all()
    assert (noisy[~content] == 7).all()
    assert (noisy[::2] == 7).all()
    values, counts = noisy[1::2, 1:-1].unique(return_counts=True)
    assert values.tolist() == [7, 100, 200, 300, 400]
    assert (counts / counts.sum()).tolist() == pytest.approx([0.6, 0.1, 0.1, 0.1, 0.1], abs=0.01)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_gets_the_same_noise():
    content = content_mask([3, 9] * 10)
    on_gpu = replace_tokens(content.long().cuda(), content.cuda(), 0.5, VOCABULARY, seeded())
    assert torch.equal(on_gpu.cpu(), replace_tokens(content.long(), content, 0.5, VOCABULARY, seeded()))
