"""Writes src/io/formats/geo/epsg-codes.ts from PROJ's copy of the EPSG dataset: python3 scripts/epsg-codes.py /usr/share/proj/proj.db"""
import json
import math
import sqlite3
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

database = sqlite3.connect(sys.argv[1])
database.row_factory = sqlite3.Row
TARGET = Path(__file__).parent.parent / "src/io/formats/geo/epsg-codes.ts"
# A key of a GeoTIFF holds no greater code.
LAST_CODE = 32766


def rows(table):
    found = database.execute(f"select * from {table} where auth_name = 'EPSG'")
    return {int(row["code"]): row for row in found if str(row["code"]).isdigit() and int(row["code"]) <= LAST_CODE}


def base36(number):
    return (base36(number // 36) if number >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]


def packed(codes):
    runs = []
    for code in sorted(codes):
        if runs and runs[-1][1] == code:
            runs[-1][1] += 1
        else:
            runs.append([code, code + 1])
    ends = [0] + [end for _, end in runs]
    return " ".join(base36(start - last) + (f"+{base36(end - start)}" if end > start + 1 else "") for (start, end), last in zip(runs, ends))


def grouped(values):
    groups = defaultdict(list)
    for code, value in values.items():
        groups[value].append(code)
    return [[value, packed(codes)] for value, codes in sorted(groups.items())]


units, ellipsoids, datums = rows("unit_of_measure"), rows("ellipsoid"), rows("geodetic_datum")
geodetic, projected, conversions = rows("geodetic_crs"), rows("projected_crs"), rows("conversion")
sizes = {code: unit["conv_factor"] for code, unit in units.items()} | {9003: 1200 / 3937}
degrees = {code: round(math.degrees(sizes[code]), 14) for code in (9101, 9103, 9104, 9105, 9106, 9109)}
axes = defaultdict(list)
for axis in database.execute("select * from axis where auth_name = 'EPSG' order by coordinate_system_order"):
    axes[int(axis["coordinate_system_code"])].append((axis["orientation"], int(axis["uom_code"] or 9001)))


def axes_of(system):
    return axes[int(system["coordinate_system_code"])]


# GeoTIFF 1.0 has codes of its own for heights in metres, and 1.1 names a 3D system for heights above its ellipsoid.
vertical = {code: 1.0 for code in [*range(5001, 5034), *range(5101, 5107)]}
vertical |= {code: sizes[axes_of(system)[2][1]] for code, system in geodetic.items() if system["type"] == "geographic 3D"}
for code, system in rows("vertical_crs").items():
    [(direction, unit)] = axes_of(system)
    vertical[code] = sizes[unit] * (-1 if direction == "down" else 1)

cylinders = {}
for code, system in projected.items():
    conversion = conversions[int(system["conversion_code"])]
    name = conversion["method_name"]
    starts = {"Mercator": "mercator", "Popular": "mercator", "Equidistant Cyl": "equidistant", "Lambert Cyl": "equal-area"}
    method = next((method for start, method in starts.items() if name.startswith(start)), None)
    if method:
        values = {str(conversion[f"param{n}_code"]): conversion[f"param{n}_value"] for n in range(1, 8)}
        shape = ellipsoids[int(datums[int(geodetic[int(system["geodetic_crs_code"])]["datum_code"])]["ellipsoid_code"])]
        is_sphere = "Spherical" in name or "Pseudo" in name or not shape["inv_flattening"]
        cylinder = {
            "method": method,
            "parallel": values.get("8823", 0),
            "scale": values.get("8805", 1),
            "equatorY": values["8807"],
            "radius": shape["semi_major_axis"],
            "flattening": 0 if is_sphere else round(1 / shape["inv_flattening"], 8),
        }
        entry = cylinders.setdefault(json.dumps(cylinder), {"systems": [], "conversions": [], **cylinder})
        entry["systems"].append(code)
        entry["conversions"] = sorted({*entry["conversions"], int(conversion["code"])})

version = database.execute("select value from metadata where key = 'EPSG.VERSION'").fetchone()[0]
BY_UNIT, SYSTEMS = "Readonly<Partial<Record<number, number>>>", "readonly (readonly [size: number, codes: string])[]"
tables = [
    (f"METRES_BY_UNIT: {BY_UNIT}", {code: sizes[code] for code, unit in units.items() if unit["type"] == "length" and "per" not in unit["name"] and "Bin" not in unit["name"]}),
    (f"DEGREES_BY_UNIT: {BY_UNIT}", degrees),
    (f"GEOGRAPHIC_SYSTEMS: {SYSTEMS}", grouped({code: degrees[axes_of(system)[0][1]] for code, system in geodetic.items() if axes_of(system)[0][1] in degrees})),
    (f"PROJECTED_SYSTEMS: {SYSTEMS}", grouped({code: sizes[axes_of(system)[0][1]] for code, system in projected.items()})),
    (f"VERTICAL_SYSTEMS: {SYSTEMS}", grouped(vertical)),
    ("BACKWARD_SYSTEMS", packed(code for code, system in projected.items() if any(direction == "west" for direction, _ in axes_of(system)))),
    ("CYLINDERS: readonly (Cylinder & Record<'systems' | 'conversions', number[]>)[]", list(cylinders.values())),
]
TARGET.write_text(
    f"/** Written by scripts/epsg-codes.py, from IOGP's EPSG Geodetic Parameter Dataset {version}. */\n"
    + 'import type { Cylinder } from "./crs.js";\n'
    + "".join(f"\nexport const {name} = {json.dumps(value)};\n" for name, value in tables).replace(".0,", ",").replace(".0}", "}")
)
subprocess.run(["npx", "prettier", "--write", TARGET], check=True)
