secret: 1..1000
