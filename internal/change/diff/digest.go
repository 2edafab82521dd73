package diff

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// DigestLength is the number of hex digits in a digest.
const DigestLength = 16

// Digest returns a short text that stands for what a state means. It is the same before and after an import,
// and differs after any update that changes a resource.
//
// So it leaves out what an import rewrites: layout, order, the manifest, pending operations, fields that Pulumi
// does not know, and the contents of secrets, which are encrypted anew. A resource that holds a secret counts with
// the time of its last update instead. Users keep digests in printed commands, so the method must not change.
// It guards against accidents, not against someone who can write the state anyway.
func Digest(s *snapshot.Snapshot) string {
	var h hasher
	var sum uint64
	for _, r := range s.Resources {
		sum += h.entry(r).total()
	}
	return h.finish(s, sum)
}

// DigestOfBytes stands in for Digest where a stack's checkpoint cannot be read.
func DigestOfBytes(checkpoint, previous []byte) string {
	return fmt.Sprintf("%0*x", DigestLength, combine(xxhash.Sum64(checkpoint), xxhash.Sum64(previous)))
}

// Digests returns the Digest of a state and that of an edit of it, and reads what they share only once.
func Digests(before, after *snapshot.Snapshot) (string, string) {
	var h hasher
	hashes := make([]entryHash, len(before.Resources))
	var sumBefore, sumAfter uint64
	for i, r := range before.Resources {
		hashes[i] = h.entry(r)
		sumBefore += hashes[i].total()
	}
	for _, r := range after.Resources {
		switch i := r.Origin; {
		case i < 0 || i >= len(hashes):
			sumAfter += h.entry(r).total()
		case r.HasTextOf(before.Resources[i]):
			sumAfter += hashes[i].total()
		case differsOnlyInInputs(before.Resources[i], r) && !r.IsAmbiguous():
			h.start(r.Inputs.Value)
			sumAfter += entryHash{h.member("inputs"), hashes[i].rest, hashes[i].modified}.total()
		default:
			sumAfter += h.entry(r).total()
		}
	}
	return h.finish(before, sumBefore), h.finish(after, sumAfter)
}

// finish adds the rest of a state to the sum of its entries' hashes.
func (h *hasher) finish(s *snapshot.Snapshot, sum uint64) string {
	if len(s.Resources) > 0 {
		for _, name := range comparedSections {
			if section := s.Section(name); !section.IsEmpty() {
				h.start(section)
				sum += combine(xxhash.Sum64String(name), h.value())
			}
		}
	}
	return fmt.Sprintf("%0*x", DigestLength, combine(sum, uint64(len(s.Resources))))
}

// combine hashes two hashes in order. Adding such hashes up is how a set is hashed without sorting it.
func combine(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:8], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxhash.Sum64(both[:])
}

// An entryHash is that of an entry, in parts. Most edits change only the inputs.
type entryHash struct {
	inputs, rest fieldsHash
	modified     uint64
}

// A fieldsHash is the sum of some fields' hashes.
type fieldsHash struct {
	sum       uint64
	hasSecret bool
	// isWhole marks the hash of an entry that is no object, and so has no fields.
	isWhole bool
}

// total counts the time of the last update only for an entry that holds a secret.
func (e entryHash) total() uint64 {
	switch sum := e.inputs.sum + e.rest.sum; {
	case e.rest.isWhole:
		return sum
	case e.inputs.hasSecret || e.rest.hasSecret:
		return combine(sum, e.modified)
	default:
		return combine(sum, 0)
	}
}

// entry hashes the meaningful fields of an entry, in any order.
func (h *hasher) entry(r *snapshot.Resource) (e entryHash) {
	h.start(r.Entry)
	if !r.Entry.IsObject() {
		return entryHash{rest: fieldsHash{sum: h.value(), isWhole: true}}
	}
	var modified time.Time
	h.Object(func(key string) {
		part := &e.rest
		switch {
		case key == "modified":
			modified = h.skip().Time()
			return
		case !isMeaningful(key):
			h.skip()
			return
		case key == "inputs":
			part = &e.inputs
		}
		hash := h.member(key)
		part.sum, part.hasSecret = part.sum+hash.sum, part.hasSecret || hash.hasSecret
	})
	e.modified = uint64(modified.UnixNano())
	return e
}

// member hashes the next value as a field of an entry.
func (h *hasher) member(key string) fieldsHash {
	h.sawSecret = false
	hash := h.field(key)
	if hash != nothing {
		hash = combine(xxhash.Sum64String(key), hash)
	}
	return fieldsHash{sum: hash, hasSecret: h.sawSecret}
}

// isMeaningful reports whether a field of a resource is part of its meaning.
// The engine strips aliases once it has used them.
func isMeaningful(field string) bool {
	return snapshot.IsField(field) && !snapshot.Bookkeeping(field) && field != "aliases"
}

// The hashes of the values that have no text to hash.
const (
	nothing uint64 = iota // null, or a field that Pulumi would leave out
	anySecret
	objectSeed
	arraySeed
)

// A hasher reads one value in a single pass, where property's Canonical would take one for each level.
type hasher struct {
	jsonscan.Scanner
	text      string
	sawSecret bool
	// These are scratch space.
	unquoted []byte
	hashes   []uint64
}

// start turns the hasher to another value.
func (h *hasher) start(v property.Value) {
	h.Scanner, h.text = *jsonscan.NewScanner(v.Raw, 0), v.Raw
}

// skip moves past the next value, and returns it.
func (h *hasher) skip() property.Value {
	start, end := h.Value()
	return property.Span(h.text, start, end)
}

// field hashes the value of an entry's field. An empty one hashes as an absent one does.
func (h *hasher) field(name string) uint64 {
	start := h.Offset()
	var hash uint64
	switch {
	case slices.Contains(unordered, name):
		return h.set()
	case name == "propertyDependencies" && h.Peek() == '{':
		h.Object(func(input string) {
			urns := h.set()
			if urns != nothing {
				hash += combine(xxhash.Sum64String(input), urns)
			}
		})
		return hash
	}
	hash = h.value()
	if property.Span(h.text, start, h.Offset()).IsEmpty() || hash == combine(objectSeed, 0) {
		return nothing
	}
	return hash
}

// set hashes a list without regard to order or repeats.
func (h *hasher) set() uint64 {
	if h.Peek() != '[' {
		return h.value()
	}
	base := len(h.hashes)
	h.Array(func(int) {
		hash := h.value() // which may use the list too
		h.hashes = append(h.hashes, hash)
	})
	hashes := h.hashes[base:]
	h.hashes = h.hashes[:base]
	slices.Sort(hashes)
	sum := nothing
	for _, hash := range slices.Compact(hashes) {
		sum += hash
	}
	return sum
}

var (
	signatureKey    = xxhash.Sum64String(sig.Key)
	secretSignature = xxhash.Sum64String(sig.Secret)
)

func (h *hasher) value() uint64 {
	switch h.Peek() {
	case '{':
		return h.object()
	case '[':
		hash := arraySeed
		h.Array(func(int) { hash = combine(hash, h.value()) })
		return hash
	}
	v := h.skip()
	switch {
	case v.IsString():
		return h.string(v)
	case v.IsNumber():
		number, _ := strconv.ParseFloat(v.Raw, 64) // Pulumi holds every number as a float64
		return combine(math.Float64bits(number), 0)
	case v.IsSet():
		return combine(xxhash.Sum64String(v.Raw), 0)
	}
	return nothing
}

// string hashes the text of a string.
func (h *hasher) string(v property.Value) uint64 {
	if strings.IndexByte(v.Raw, '\\') < 0 {
		return xxhash.Sum64String(v.Raw[1 : len(v.Raw)-1])
	}
	h.unquoted = jsonscan.AppendUnquoted(h.unquoted[:0], v.Raw)
	return xxhash.Sum64(h.unquoted)
}

// object hashes an object without regard to the order of its keys. All secrets hash alike.
func (h *hasher) object() uint64 {
	var sum uint64
	secret := false
	h.Object(func(name string) {
		read := h.value
		if name == snapshot.Defaults {
			read = h.set
		}
		key, value := xxhash.Sum64String(name), read()
		secret = secret || key == signatureKey && value == secretSignature
		if value != nothing { // older CLIs drop a null
			sum += combine(key, value)
		}
	})
	if secret {
		h.sawSecret = true
		return anySecret
	}
	return combine(objectSeed, sum)
}
