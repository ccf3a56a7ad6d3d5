"""Checks queries' rows against xarray's. Each line of the argument's file is one query, as JSON."""
import glob
import json
import sys

import numpy as np
import pandas as pd
import xarray as xr

for line in open(sys.argv[1], encoding="utf-8"):
    case = json.loads(line)
    parts = []
    for path in glob.glob(case["files"]):
        data = xr.open_dataset(path, engine="netcdf4")[case["variables"].split(",")].reset_coords(drop=True)
        order = list(data[case["variables"].split(",")[0]].dims)
        parts.append(data.to_dataframe(dim_order=order).reset_index())
    wanted = pd.concat(parts)
    if "time" in order and wanted["time"].dtype == object:
        wanted["time"] = wanted["time"].map(str)
    wanted = wanted.query(case["condition"]) if case["condition"] else wanted
    found = pd.DataFrame([json.loads(row) for row in case["rows"]], columns=case["columns"])
    assert sorted(found.columns) == sorted(wanted.columns), (case["files"], found.columns, wanted.columns)
    assert len(found) == len(wanted) > 0, (case["files"], len(found), len(wanted))
    for name in wanted:
        if wanted[name].dtype.kind == "M":
            found[name] = pd.to_datetime(found[name]).dt.tz_localize(None)
        elif wanted[name].dtype == object:
            wanted[name] = wanted[name].map(lambda text: text.decode() if isinstance(text, bytes) else text)
        found[name] = found[name].astype(wanted[name].dtype)
    found, wanted = (rows.sort_values(order) for rows in (found, wanted))
    for name in wanted:
        np.testing.assert_array_equal(found[name].to_numpy(), wanted[name].to_numpy(), f"{case['files']} {name}")
    print("equal")
