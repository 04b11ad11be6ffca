# Count the routes from vertex 1 to vertex n of a directed graph with no cycle, modulo
# 1,000,000,007; parallel edges give different routes. If there is no route, print "unreachable".
n: 2..5e4, m: 0..1e5
graph(n, m, dag)
