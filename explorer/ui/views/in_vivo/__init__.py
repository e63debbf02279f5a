"""The In vivo page: methods trained on peaks, and array-trained models on peaks and other assays."""
