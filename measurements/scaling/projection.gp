# The projected time against the number of GPUs, from the file `table`, which model.jq describes.
set terminal pngcairo noenhanced size 1000,620 font 'sans,14'
set title "A projection, not a measurement: 2048 x 2048 x 2048, fp32, transposed\n" . heading
stats "table" every ::0::0 using ($1 * $2) nooutput
set logscale x 2
set logscale y
set xrange [6:5500]
set xlabel "GPUs"
set ylabel "milliseconds"
plot "table" using 1:(1000 * $2) with linespoints title "slabs", \
     "table" using 1:(1000 * $3) with linespoints title "pencils", \
     1000 * STATS_max / x with lines linetype 4 dashtype 2 title "slabs, if they scaled perfectly"
