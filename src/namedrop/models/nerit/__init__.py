"""The tagger of Etter et al. (2013): a structural SVM over features that suit any language."""
