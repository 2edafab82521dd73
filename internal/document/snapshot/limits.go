package snapshot

// A few bytes of text make an entry, a link or a fault, and each takes a hundred times that in memory. A real state of
// the largest size that is read has about 260,000 resources and 1,900,000 links.
const (
	// MaxResources bounds the entries of a state, with those of its pending operations.
	MaxResources = 500_000
	maxLinks     = 5_000_000
	maxFaults    = 500_000
	// maxSectionItems bounds the lists of each other part of a state, such as the manifest's plugins.
	maxSectionItems = 500_000
)

// counts are what a reader has found so far. Marked values count as links.
type counts struct{ resources, links, faults int }

func countsOf(r *Resource) counts { return counts{1, len(r.Links) + len(r.Marks), len(r.Faults)} }

func (c counts) plus(more counts) counts {
	return counts{c.resources + more.resources, c.links + more.links, c.faults + more.faults}
}

// count adds to the reader's counts, and ends the reading if they pass a limit.
func (rd *reader) count(more counts) {
	rd.counts = rd.counts.plus(more)
	rd.limit(rd.counts)
}

// limitWithin ends the reading if the part of r that has been read passes a limit.
func (rd *reader) limitWithin(r *Resource) {
	rd.limit(rd.counts.plus(counts{links: len(rd.links) + len(r.Marks), faults: len(r.Faults)}))
}

func (rd *reader) limit(found counts) {
	rd.Limit(found.resources, MaxResources/rd.sharers, "resources")
	rd.Limit(found.links, maxLinks/rd.sharers, "links between resources and special values, such as secrets")
	rd.Limit(found.faults, maxFaults/rd.sharers, "malformed values")
}
