"""Prints what cftime and xarray make of dates and selections, as lines of tab-separated fields."""
import datetime
import os
import random
import sys
import warnings

import cftime
import netCDF4
import numpy
import xarray

warnings.simplefilter("ignore")
rng = random.Random(18)
UNITS = {
    1e-6: "microseconds microsecond microsec microsecs",
    1e-3: "milliseconds millisecond millisec millisecs msec msecs ms",
    1: "seconds second sec secs s Seconds",
    60: "minutes minute min mins",
    3600: "hours hour hr hrs h HOURS",
    86400: "days day d Days",
}
CALENDARS = "standard gregorian proleptic_gregorian julian noleap 365_day all_leap 366_day 360_day".split()


def say(*fields):
    print(*fields, sep="\t")


def spell(date, nanos=0):
    return "%d %d %d %d %d %d %d" % (
        date.year, date.month, date.day, date.hour, date.minute, date.second, date.microsecond * 1000 + nanos)


def random_date(calendar):
    while True:
        year = rng.choice([rng.randint(-4000, 9999), rng.randint(1850, 2100), 1582, 1900, 1, -1, 0])
        day = rng.choice([rng.randint(1, 31), rng.randint(28, 31)])
        if year == 0 and calendar in ("standard", "gregorian", "julian"):
            continue
        try:
            return cftime.datetime(
                year, rng.choice([rng.randint(1, 12), 2, 10]), day, rng.randrange(24), rng.randrange(60),
                rng.randrange(60), rng.choice([0, rng.randrange(10**6)]), calendar=calendar)
        except ValueError:
            continue


def random_epoch(calendar):
    d = random_date(calendar)
    day = rng.choice(["%d-%d-%d", "%04d-%02d-%02d"]) % (d.year, d.month, d.day)
    time = rng.choice(["%d:%d" % (d.hour, d.minute), "%02d:%02d:%02d" % (d.hour, d.minute, d.second),
                       "%d:%d:%d.%s" % (d.hour, d.minute, d.second, rng.choice(["0", "5", "125", "0625"]))])
    zone = rng.choice(["", "", "Z", " UTC", " +05:30", "-06:00", " -0330", "+01"])
    return rng.choice([day, day + rng.choice(" T") + time + zone])


def dates():
    for calendar in CALENDARS:
        units = dict(UNITS)
        if calendar == "360_day":
            units[30 * 86400] = "months month"
        if calendar in ("noleap", "365_day"):
            units[365 * 86400] = "common_years common_year"
        for _ in range(1500):
            seconds, names = rng.choice(list(units.items()))
            text = rng.choice(names.split()) + " since " + random_epoch(calendar)
            number = rng.uniform(-1, 1) * 10 ** rng.uniform(0, 11) / seconds
            number = rng.choice([number, round(number), round(number * 24) / 24, round(number, 1)])
            date = cftime.num2date(number, text, calendar)
            other = random_date(calendar)
            say(calendar, text, repr(number), spell(date), date.dayofyr,
                spell(other), repr(float(cftime.date2num(other, text, calendar))))


def groups(group):
    yield group
    for child in group.groups.values():
        yield from groups(child)


def corpus(*paths):
    for name in ("standard", "noleap"):  # What is loaded here, no child has to load.
        xarray.decode_cf(xarray.Dataset({"t": ("t", [1.0], {"units": "days since 2000-1-1", "calendar": name})}))
    for path in paths:
        if os.fork() == 0:  # netCDF-C crashes on some HDF5 files, and refuses others.
            try:
                with netCDF4.Dataset(path) as file:
                    for group in groups(file):
                        times(path, group)
            finally:
                sys.stdout.flush()
                os._exit(0)
        os.wait()


def times(path, group):
    timed = [name for name, each in group.variables.items()
             if "units" in each.ncattrs() and " since " in str(each.units)]
    if not timed:
        return
    store = xarray.backends.NetCDF4DataStore(group)
    for name in timed:
        ends = group[name].__dict__.get("bounds")
        names = [name] + [ends] * (ends in group.variables)
        part = xarray.Dataset({each: store.open_store_variable(each, group[each]) for each in names})
        try:
            decoded = xarray.decode_cf(part, decode_timedelta=False).load()
        except (ValueError, OverflowError):
            decoded = None
        for each in names:
            answer = "refused" if decoded is None else ",".join(map(any_date, decoded[each].values.ravel()))
            say(path, group.path.rstrip("/") + "/" + each, answer)


def any_date(value):
    if not isinstance(value, numpy.datetime64):
        return spell(value)
    if numpy.isnat(value):
        return "missing"
    nanos = int(value.astype("datetime64[ns]").astype("int64"))
    return spell(datetime.datetime(1970, 1, 1) + datetime.timedelta(microseconds=nanos // 1000), nanos % 1000)


def period(date):
    text = "%04d-%02d-%02dT%02d:%02d" % (date.year, date.month, date.day, date.hour, date.minute)
    return text[:rng.choice([4, 7, 10, 13, 16])]


def selections(folder):
    for number, calendar in enumerate(["standard", "360_day", "noleap", "julian", "proleptic_gregorian", "all_leap"]):
        path = "%s/%d.nc" % (folder, number)
        units = ["hours since 1900-1-1 0:0:0.0", "days since 1999-12-01"][number % 2]
        hours = numpy.cumsum([rng.choice([3, 6, 24, 240]) for _ in range(300)])
        start = cftime.date2num(cftime.datetime(1999, 12, 25, calendar=calendar), units, calendar)
        down = -1 if number in (1, 2, 4) else 1
        axes = {
            "time": (start + hours / 24 if number % 2 else (start + hours).astype("i4"),
                     {"units": units, "calendar": calendar}),
            "lat": (numpy.arange(-10, 10.1, 1.25)[::down].astype("f4"), {"units": "degrees_north"}),
            "level": (numpy.array([1000, 925, 850, 500, 200, 10], "i4")[::-down], {}),
            "lon": ((numpy.arange(0, 360, 15.0) - number // 3 * 180)[::-1 if number == 4 else 1],
                    {"units": "degrees_east"}),
        }
        shape = [len(values) for values, _ in axes.values()]
        cells = numpy.arange(numpy.prod(shape), dtype="i4").reshape(shape)
        xarray.Dataset({"cell": (list(axes), cells)}, {name: (name, *axis) for name, axis in axes.items()}
                       ).to_netcdf(path, format=["NETCDF4", "NETCDF3_CLASSIC"][number % 2])
        whole = xarray.load_dataset(path).cell
        for _ in range(80):
            steps, part = [], whole
            for name in rng.sample(list(axes), rng.randint(2, 4)):
                step, part = (cut_time if name == "time" else cut)(part, name)
                steps.append(step)
            values = part.values.ravel().astype("i8")
            say(path, ";".join(steps), list(part.shape), int((values * (numpy.arange(values.size) % 1009)).sum()),
                " ".join(repr(float(each)) for each in part.lon.values))


def cut_time(data, name):
    times = data.indexes[name]
    first, last = sorted(rng.choice(times) + datetime.timedelta(minutes=rng.choice([0, rng.randint(-9000, 9000)]))
                         for _ in range(2))
    if rng.random() < 0.25:
        text = "%04d-%02d-%02d %02d:%02d" % (first.year, first.month, first.day, first.hour, first.minute)
        return "nearest,time," + text, data.sel(time=[first], method="nearest")
    ends = period(first), period(last)
    return "between,time,%s,%s" % ends, data.sel(time=slice(*ends))


def cut(data, name):
    values = data[name].values
    if rng.random() < 0.25:
        i = rng.randrange(len(values) - 1)
        value = rng.choice([rng.uniform(float(values.min()), float(values.max())), float(values[i] + values[i + 1]) / 2])
        return "nearest,%s,%r" % (name, value), data.sel({name: [value]}, method="nearest")
    low, high = sorted(rng.choice([float(rng.choice(values)), round(rng.uniform(-1.1, 1.1) * abs(float(values.max())), 2)])
                       for _ in range(2))
    falling = values[0] > values[-1]
    if name != "lon":
        ends = rng.choice([(low, high), (high, low)])
        return "between,%s,%r,%r" % (name, *ends), data.sel({name: slice(high, low) if falling else slice(low, high)})
    high = min(high, low + 359)
    # xarray's users roll the grid to the western end first.
    rolled = data.assign_coords(turned=("lon", values - 360 * numpy.floor((values - low) / 360)))
    rolled = rolled.swap_dims(lon="turned").sortby("turned").sel(turned=slice(low, high))
    if len(set((rolled.turned - rolled.lon).values)) > 1:
        rolled = rolled.assign_coords(lon=rolled.turned)
    return "between,lon,%r,%r" % (low, high), rolled.swap_dims(turned="lon").sortby("lon", ascending=not falling)


{"dates": dates, "corpus": corpus, "selections": selections}[sys.argv[1]](*sys.argv[2:])
