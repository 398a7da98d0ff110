"""Readers of AMBER's outputs."""

import re


def blocks(text):
    """Each record of dynamics, with the heading that precedes it: "", "A V E R A G E S" or "R M S"."""
    found = re.findall(r"(?:(A V E R A G E S|R M S)[^\n]*\n+)?( NSTEP =.*?)\n -{78}\n", text, flags=re.DOTALL)
    return [(heading, terms(body)) for heading, body in found]


def terms(text):
    return {name.strip(): float(value) for name, value in re.findall(r"([^=\n]+)= *(\S+)", text)}


def records(text, heading=""):
    return [values for found, values in blocks(text) if found == heading]


def results(text):
    """Without the header and the timings, which differ from job to job."""
    return text.partition("4.  RESULTS")[2].partition("5.  TIMINGS")[0]


def read_netcdf(path):
    from scipy.io import netcdf_file  # which a GPU host may lack

    with netcdf_file(path, mmap=False) as file:
        return {name: variable.data.copy() for name, variable in file.variables.items()}
