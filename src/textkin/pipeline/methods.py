"""Setting up a registered method for a user's texts."""

from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, NONE
from textkin.errors import TextkinError
from textkin.methods import registry
from textkin.methods.base import Method
from textkin.methods.presets import preset_settings
from textkin.options import Options
from textkin.text.collection import Texts
from textkin.text.languages import is_english
from textkin.text.stop_words import stop_words
from textkin.text.words import split_words

MULTILINGUAL_AUGMENTERS = dict.fromkeys(("bert", "roberta"), "google-bert/bert-base-multilingual-cased")


def configured_method(options: Options, texts: Texts) -> Method:
    """Create the chosen method. The papers' methods get a preset's settings, and models that read the language."""
    name, values = options.method, {}
    kind = registry.entry(name).method
    fields = kind.model_fields
    if options.several and (texts.vectors is not None or not kind.predicts):
        raise TextkinError("--several needs kin, and texts without your own vectors. Leave it out.")
    if not kind.predicts:
        if options.other_counts:
            raise TextkinError(f"{name} forms only one level. Give one number of clusters, or use kin.")
        if texts.vectors is not None:
            raise TextkinError(f"{name} takes no precomputed vectors. Leave them out, or use kin.")
        if options.encoder == NONE and "encoder" in fields:
            raise TextkinError(f"{name} needs an encoder. Name one, or use kin.")
        values = preset_settings(name, options.device)
        if not is_english(texts.languages):
            foreign = {"encoder": MULTILINGUAL_ENCODER, "augmenters": MULTILINGUAL_AUGMENTERS}
            values |= {key: value for key, value in foreign.items() if key in fields}
    if options.encoder not in (AUTO, NONE) and ("encoder" not in fields or texts.vectors is not None):
        raise TextkinError(f"No encoder is used with {name if texts.vectors is None else 'vectors'}. Leave it out.")
    if options.encoder != AUTO and "encoder" in fields:
        values["encoder"] = options.encoder
    if not options.clean and "clean" in fields:
        values["clean"] = False
    method = registry.create(name, **values | options.method_settings)
    method.check_size(len(texts.distinct))
    return method


def readable_texts(method: Method, texts: Texts) -> list[str]:
    """Split other languages into words for a method without an encoder, since those know only English."""
    if is_english(texts.languages) or "encoder" in type(method).model_fields:
        return texts.distinct
    ignored = stop_words(texts.languages)
    return [" ".join(word for word in split_words(text) if word not in ignored) for text in texts.distinct]
