package snapshot

// A large array of resources is read on all processors, without first finding where its elements start:
//
//  1. The main reader reads the first resource. The text from its closing brace to the end of the second one's
//     first key shows what a boundary between two resources looks like in this file.
//  2. The rest is cut into batches, each of which starts at a text like that. A goroutine reads each batch.
//  3. Such a start is only a guess, as the text may also occur inside a resource. The main reader takes a batch
//     only if it arrives at exactly that offset itself, and otherwise reads on alone.
//
// So a wrong guess costs time and never changes the result, and only the main reader reports errors.

import (
	"runtime"
	"strings"
	"sync"
)

// smallestBatch is the number of bytes from which another goroutine pays.
const smallestBatch = 4 << 20

// A batch is a run of resources that another goroutine reads ahead.
type batch struct {
	start, end int
	resources  []*Resource
	counts     counts
}

// resources reads the array of resources. The result is the same as that of reading it in one go.
func (rd *reader) resources(smallestBatch int) []*Resource {
	var all []*Resource
	var batches []*batch
	var reading sync.WaitGroup
	defer reading.Wait()
	rd.Array(func(i int) {
		if i == 1 {
			batches = rd.guessBatches(all[0].Entry.End(), smallestBatch)
			rd.readAhead(&reading, batches)
		}
		for len(batches) > 0 && batches[0].start <= rd.Offset() {
			next := batches[0]
			batches = batches[1:]
			reading.Wait()
			if next.start == rd.Offset() && len(next.resources) > 0 {
				all = append(all, next.resources...)
				rd.Skip(next.end)
				rd.count(next.counts)
				return
			}
		}
		all = append(all, rd.entry())
	})
	return all
}

// guessBatches returns empty batches at likely starts of resources. The reader is at the second resource.
func (rd *reader) guessBatches(firstEnd, smallestBatch int) []*batch {
	here := rd.Offset()
	rest := len(rd.text) - here
	count := min(runtime.GOMAXPROCS(0), rest/smallestBatch)
	keyLength := strings.IndexByte(rd.text[here:], ':')
	if count < 2 || keyLength < 0 {
		return nil
	}
	closingBrace := firstEnd - 1
	boundary := rd.text[closingBrace : here+keyLength]
	var batches []*batch
	from := here
	for n := 1; n < count; n++ {
		from = max(from, here+n*(rest/count))
		found := strings.Index(rd.text[from:], boundary)
		if found < 0 {
			break
		}
		from += found + (here - closingBrace)
		batches = append(batches, &batch{start: from})
	}
	return batches
}

// readAhead starts a goroutine for each batch, which reads up to the start of the next.
func (rd *reader) readAhead(reading *sync.WaitGroup, batches []*batch) {
	for n, b := range batches {
		limit := len(rd.text)
		if n+1 < len(batches) {
			limit = batches[n+1].start
		}
		ahead := newReader(rd.Fork(b.start), rd.text, rd.version)
		ahead.expected, ahead.sharers = rd.expected, len(batches)+1
		reading.Go(func() { ahead.readBatch(b, limit) })
	}
}

// readBatch stops short of anything unexpected, or past its share of a limit. The main reader then meets that itself.
func (rd *reader) readBatch(b *batch, limit int) {
	for rd.Peek() == '{' && rd.Offset() < limit {
		r := rd.entry()
		if rd.Err() != nil {
			return
		}
		b.resources = append(b.resources, r)
		b.end, b.counts = rd.Offset(), rd.counts
		if rd.Peek() != ',' {
			return
		}
		rd.Skip(rd.Offset() + 1)
	}
}
