package snapshot

import (
	"runtime"
	"strings"
	"sync"
)

// leastShare is the number of bytes from which another goroutine pays.
const leastShare = 4 << 20

// A share is a run of resources that another goroutine reads ahead. Where it starts is a guess,
// which only counts once the reader before it has arrived at exactly that place.
type share struct {
	start, end int
	resources  []*Resource
}

// resources reads the array of resources. The result is the same as that of reading it in one go.
func (rd *reader) resources(leastShare int) []*Resource {
	var all []*Resource
	var shares []*share
	var reading sync.WaitGroup
	defer reading.Wait()
	rd.Array(func(i int) {
		if i == 1 {
			shares = rd.readAhead(&reading, all[0].Entry.End(), leastShare)
		}
		for len(shares) > 0 && shares[0].start <= rd.Offset() {
			next := shares[0]
			shares = shares[1:]
			if reading.Wait(); next.start == rd.Offset() && len(next.resources) > 0 {
				all = append(all, next.resources...)
				rd.Skip(next.end)
				return
			}
		}
		all = append(all, rd.resource())
	})
	return all
}

// readAhead guesses that later resources begin as the second one does, and reads on from some of them.
func (rd *reader) readAhead(reading *sync.WaitGroup, firstEnd, leastShare int) []*share {
	here, rest := rd.Offset(), len(rd.text)-rd.Offset()
	count := min(runtime.GOMAXPROCS(0), rest/leastShare)
	keyLength := strings.IndexByte(rd.text[here:], ':')
	if count < 2 || keyLength < 0 {
		return nil
	}
	opening := rd.text[firstEnd-1 : here+keyLength]
	var shares []*share
	for n, from := 1, here; n < count; n++ {
		from = max(from, here+n*(rest/count))
		found := strings.Index(rd.text[from:], opening)
		if found < 0 {
			break
		}
		from += found + here - (firstEnd - 1)
		shares = append(shares, &share{start: from})
	}
	for n, s := range shares {
		limit := len(rd.text)
		if n+1 < len(shares) {
			limit = shares[n+1].start
		}
		ahead := newReader(rd.Fork(s.start), rd.text, rd.version)
		ahead.startInterning()
		reading.Go(func() { ahead.readShare(s, limit) })
	}
	return shares
}

// readShare stops short of anything unexpected, which the main reader then meets and reports itself.
func (rd *reader) readShare(s *share, limit int) {
	for rd.Peek() == '{' && rd.Offset() < limit {
		r := rd.resource()
		if rd.Err() != nil {
			return
		}
		if s.resources, s.end = append(s.resources, r), rd.Offset(); rd.Peek() != ',' {
			return
		}
		rd.Skip(rd.Offset() + 1)
	}
}
