// The largest sum of a run.
var best = 0L
var endingHere = 0L

fun main() {
    readLine()
    for (word in readLine()!!.split(" ")) {
        endingHere = maxOf(endingHere + word.toLong(), 0)
        best = maxOf(best, endingHere)
    }
    println(best)
}
