"""`warden bench tasks`: whether a model can really do the job."""
