import string

import pytest
import tokenizers
import torch
import transformers

CHARACTERS = (
    string.ascii_lowercase + string.digits + ".,?，。？"
    "小明红有本书又买了借走还剩多少现在一共每盒个支笔平均分给人苹果吃的是倍元"
)
_SPECIAL = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Make the folder of an untrained Hugging Face encoder of any type, whose tokens are characters."""

    def make(model_type="electra", width=32, **sizes):
        folder = tmp_path_factory.mktemp(model_type)
        names = [*_SPECIAL.values(), "[MASK]", *CHARACTERS, *(f"##{c}" for c in CHARACTERS if c.isascii())]
        backend = tokenizers.Tokenizer(tokenizers.models.WordPiece({n: i for i, n in enumerate(names)}))
        backend.normalizer = tokenizers.normalizers.BertNormalizer()
        backend.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
        backend.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        tokenizer = transformers.TokenizersBackend(tokenizer_object=backend, mask_token="[MASK]", **_SPECIAL)
        tokenizer.save_pretrained(folder)
        defaults = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 2 * width}
        defaults |= {"embedding_size": width} if model_type == "electra" else {}
        config = transformers.AutoConfig.for_model(
            model_type, vocab_size=len(names), hidden_size=width, pad_token_id=0, **defaults | sizes
        )
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return folder

    return make
