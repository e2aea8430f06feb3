"""Reading, making and converting PDFs, office documents and pictures."""
