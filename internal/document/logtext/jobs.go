package logtext

import (
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// smallestPart is the number of bytes from which another goroutine pays.
const smallestPart = 1 << 20

// A cutter takes the prefix off a line, and names the job that wrote it. Several goroutines may call it.
type cutter func(line string) (job, rest string)

// A stretch is lines that one job has written in a row.
type stretch struct{ job, text string }

// separate cuts the prefix off each line. Jobs that run side by side mix their lines, so it puts each job's together.
// linesOf divides a part of the text.
func separate(text string, linesOf func(string) iter.Seq[string], cut cutter) string {
	return joinByJob(inParts(text, func(part string) []stretch { return cutLines(linesOf(part), len(part), cut) }))
}

// inParts reads the parts of a text on all processors, and returns what is found in the order of the text.
func inParts[Item any](text string, read func(part string) []Item) []Item {
	parts := divide(text, min(runtime.GOMAXPROCS(0), len(text)/smallestPart))
	found := make([][]Item, len(parts))
	var reading sync.WaitGroup
	for i, part := range parts {
		reading.Go(func() { found[i] = read(part) })
	}
	reading.Wait()
	return slices.Concat(found...)
}

// divide returns up to count parts of about one size, each of whole lines.
func divide(text string, count int) (parts []string) {
	for ; count > 1; count-- {
		_, rest, _ := strings.Cut(text[len(text)/count:], "\n")
		parts, text = append(parts, text[:len(text)-len(rest)]), rest
	}
	return append(parts, text)
}

// cutLines takes lines of about size bytes in all.
func cutLines(lines iter.Seq[string], size int, cut cutter) (stretches []stretch) {
	out, start := buffer.New(size+1), 0
	for line := range lines {
		job, rest := cut(strings.TrimSuffix(line, "\n"))
		if stretches == nil || stretches[len(stretches)-1].job != job {
			stretches, start = append(stretches, stretch{job: job}), len(out)
		}
		out = append(append(out, rest...), '\n')
		stretches[len(stretches)-1].text = jsonscan.String(out[start:])
	}
	return stretches
}

// joinByJob keeps the jobs in the order of their first lines.
func joinByJob(stretches []stretch) string {
	if len(stretches) == 1 {
		return stretches[0].text
	}
	var jobs []string
	texts, size := map[string][]string{}, 0
	for _, s := range stretches {
		if texts[s.job] == nil {
			jobs = append(jobs, s.job)
		}
		texts[s.job] = append(texts[s.job], s.text)
		size += len(s.text)
	}
	out := buffer.New(size)
	for _, job := range jobs {
		for _, text := range texts[job] {
			out = append(out, text...)
		}
	}
	return jsonscan.String(out)
}
