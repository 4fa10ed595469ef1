from ._building import build as build
from ._checking import TablesCheck as TablesCheck
from ._checking import check as check
from ._loading import load as load
from ._loading import load_vectors as load_vectors
from ._loading import path as path
from ._manifest import manifest as manifest
