"""From files to word ids: `sources` -> `reading` -> `scanning`, by the rules in `tokenizers`."""
