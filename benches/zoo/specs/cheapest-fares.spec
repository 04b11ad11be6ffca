# There are n cities and m one-way flights, each with a price. Print the least cost of getting from
# city 1 to each city, or -1 where there is no way.
n: 1..1e5, m: 0..3e5
graph(n, m, directed), w: 1..1e9
