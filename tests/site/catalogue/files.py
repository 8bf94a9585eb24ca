"""Made-up data sets, in the layouts of the real ones."""

import gzip

MOVIELENS = {
    "movies.csv": """movieId,title,genres
1,"Salt Road, The (Route du sel, La) (1995)",Adventure|Children|Sci-Fi
2,Harbour Lights (2000),Drama|IMAX
3,Ten (a.k.a. T3n) (1988),(no genres listed)
4,Undated: Or (A Life),Film-Noir
""",
    "links.csv": "movieId,imdbId,tmdbId\n1,0000011,501\n2,0000012,502\n3,10000013,\n4,0000014,501\n",
    "ratings.csv": "userId,movieId,rating,timestamp\n"
    + "".join(f"{user},{film},{stars},99\n" for user in range(1, 9) for film, stars in ((2, 4.5), (3, 1.0)))
    + "1,1,3.0,99\n1,77,3.0,99\n",
}
TWEETINGS = {
    "movies.dat": "0000011::La route du sel (1995)::Adventure\n0000099::Léa: Part 2 (2013)::\n",
    "ratings.dat": "1::0000011::10::99\n2::0000011::0::99\n2::0000099::7::99\n",
}
IMDB = {
    "title.basics.tsv.gz": """\
tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0000011|movie|The Salt Road|La route du sel|0|1995|~|101|Adventure,Sci-Fi
tt0000021|movie|"Quoted from the start|"Quoted from the start|0|~|~|~|~
tt0000022|tvEpisode|Pilot|Pilot|0|2001|~|40|Drama
tt0000023|movie|Blue|Blue|1|2001|~|40|Adult
tt0000024|movie|Half a row
tt0000012|movie|Harbour Lights|Harbour Lights|0|2000|~|95|Drama
tt0000025|short|Harbour Lights|Harbour Lights|0|2000|~|9|Short
""",
    "title.akas.tsv.gz": """titleId|ordering|title|region|language|types|attributes|isOriginalTitle
tt0000011|1|Die Salzstraße|DE|~|~|~|0
tt0000011|2|The Salt Road|US|~|~|~|0
tt0000022|1|Pilotfilm|DE|~|~|~|0
""",
    "title.crew.tsv.gz": """tconst|directors|writers
tt0000011|nm0000002,nm0000001|~
tt0000012|nm0000003|~
tt0000025|nm0000001|~
tt0000021|~|~
""",
    "name.basics.tsv.gz": "nconst|primaryName\nnm0000001|Zed Ash, Jr.\nnm0000002|Bo Birch\nnm0000003|A. Director\n",
    "title.ratings.tsv.gz": "tconst|averageRating|numVotes\ntt0000011|7.1|5400\n",
}


def packed(name, text):
    return (
        gzip.compress(text.replace("|", "\t").replace("~", r"\N").encode()) if name.endswith(".gz") else text.encode()
    )


def saved(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(packed(name, text))
    return str(folder)
