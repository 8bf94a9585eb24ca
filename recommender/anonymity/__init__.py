"""Research exports: a site's ratings and trust, anonymised or pseudonymised, with their measured risk."""

from recommender.anonymity.exports import ExportRefusedError, anonymise, pseudonymise
from recommender.anonymity.folder import Export

__all__ = ["Export", "ExportRefusedError", "anonymise", "pseudonymise"]
