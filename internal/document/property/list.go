package property

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// A listEdit removes and adds items of one object or array, and keeps its commas and spacing right.
type listEdit struct {
	container Value
	lead      string // the white space before the container's own item
	items     []item
	removed   map[int]bool
	added     []addition
	// highest holds, for each member, the key that sorts last up to there. It is nil until firstAfter needs it.
	highest []string
}

// An addition is a new item, and the index of the old one that it goes before.
type addition struct {
	before   int
	key, raw string
}

func newListEdit(container Value, lead string) *listEdit {
	return &listEdit{container: container, lead: lead, removed: map[int]bool{}}
}

// usualItems is room for those of most containers.
const usualItems = 8

// repeatedKey is the position of a key that its object has twice.
const repeatedKey = -1

// readItems lists the container's items, and records the position of each.
func (l *listEdit) readItems(positions map[Step]int) {
	l.items = make([]item, 0, usualItems)
	l.container.eachItem(func(it item) bool {
		if _, repeated := positions[it.step]; repeated {
			positions[it.step] = repeatedKey
		} else {
			positions[it.step] = len(l.items)
		}
		l.items = append(l.items, it)
		return true
	})
}

// insert adds elements before the one at step, and reports whether there is a place for them.
func (l *listEdit) insert(step Step, elements []string) bool {
	for _, raw := range elements {
		if !step.IsIndex || step.Index > len(l.items) {
			return false
		}
		l.added = append(l.added, addition{before: step.Index, raw: raw})
	}
	return true
}

// firstAfter returns the index of the first member that sorts after the key, or the number of members.
func (l *listEdit) firstAfter(key string, order KeyOrder) int {
	for i := len(l.highest); i < len(l.items); i++ {
		l.highest = append(l.highest, l.items[i].step.Key)
		if i > 0 && order(l.highest[i-1], l.highest[i]) > 0 {
			l.highest[i] = l.highest[i-1]
		}
	}
	return sort.Search(len(l.highest), func(i int) bool { return order(l.highest[i], key) > 0 })
}

// sortAdded makes the result independent of the order in which the changes came.
func (l *listEdit) sortAdded(order KeyOrder) {
	if l.container.IsObject() {
		slices.SortStableFunc(l.added, func(a, b addition) int { return order(a.key, b.key) })
	} else {
		slices.SortStableFunc(l.added, func(a, b addition) int { return strings.Compare(a.raw, b.raw) })
	}
}

// An Element is a value to add to an array, before the element with the given index.
type Element struct {
	Before int
	Raw    string
}

// EditArray records the splices that remove and add elements of an array whose elements are already known.
func (e *Editor) EditArray(array Value, elements []Value, removed map[int]bool, added []Element) error {
	list := newListEdit(array, marginOf(e.Text, array))
	list.removed = removed
	for _, element := range elements {
		list.items = append(list.items, item{start: element.Offset, value: element})
	}
	for _, element := range added {
		list.added = append(list.added, addition{before: element.Before, raw: element.Raw})
	}
	return e.rebuild(list)
}

// rebuild records the splices for the items that a list loses and gains. New ones are spaced like its last.
func (e *Editor) rebuild(list *listEdit) error {
	if len(list.removed) == 0 && len(list.added) == 0 {
		return nil
	}
	slices.SortStableFunc(list.added, func(a, b addition) int { return cmp.Compare(a.before, b.before) })
	lastKept := len(list.items) - 1
	for lastKept >= 0 && list.removed[lastKept] {
		lastKept--
	}
	if lastKept < 0 {
		return e.writeAfresh(list)
	}
	// An item goes with the comma after it, except at the end, where it takes the one before.
	for i := range lastKept {
		if list.removed[i] {
			e.Splices = append(e.Splices, Splice{list.items[i].start, list.items[i+1].start, ""})
		}
	}
	end := list.items[len(list.items)-1].value.End()
	if keptEnd := list.items[lastKept].value.End(); keptEnd < end {
		e.Splices = append(e.Splices, Splice{keptEnd, end, ""})
	}

	lead := leadBefore(e.Text, list.items[len(list.items)-1].start)
	if lead == "" && len(list.items) == 1 {
		lead = e.Layout.Gap
	}
	layout, margin := e.Layout.at(lead)
	for _, added := range list.added {
		text, err := layout.Format(added.raw, margin)
		if err != nil {
			return err
		}
		if list.container.IsObject() {
			text = jsonscan.Quote(added.key) + ":" + layout.Gap + text
		}
		if added.before > lastKept {
			e.Splices = append(e.Splices, Splice{end, end, "," + lead + text})
		} else {
			start := list.items[added.before].start
			e.Splices = append(e.Splices, Splice{start, start, text + "," + lead})
		}
	}
	return nil
}

// writeAfresh replaces a container that keeps none of its items, so has no spacing to follow.
func (e *Editor) writeAfresh(list *listEdit) error {
	items := make([]string, len(list.added))
	for i, added := range list.added {
		items[i] = added.raw
		if list.container.IsObject() {
			items[i] = jsonscan.Quote(added.key) + ":" + added.raw
		}
	}
	raw := list.container.Raw
	return e.replace(list.container, list.lead, raw[:1]+strings.Join(items, ",")+raw[len(raw)-1:])
}
