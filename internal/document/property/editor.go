package property

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
)

// An Op is what a Change does at its path.
type Op uint8

// The operations.
const (
	Set    Op = iota // replaces a value or adds a member, with the objects on the way
	Delete           // removes a member or element
	Insert           // adds an element before the one at the path, or at the array's length
)

// A Change is one edit below a value. Indexes are those before any change, so changes do not shift each other.
type Change struct {
	Op   Op
	Path Path
	Raw  string
}

// A Splice replaces a span of the document.
type Splice struct {
	Start, End int
	Text       string
}

// An Editor turns changes into splices that touch no other byte.
//
// It walks down from a container with all changes at once. At each level it lists the container's items, and groups
// the changes by the next step of their paths. A group either goes on below an item, replaces the item's value, or
// removes or adds an item. A listEdit collects the last two, as they also affect commas and spacing.
// So each container is read once, and a thousand changes to a large value cost what one does.
//
// The text does not change meanwhile, so all offsets stay true. Result sorts the splices, refuses any that overlap,
// and copies the text once.
type Editor struct {
	Text    string
	Layout  Layout
	Splices []Splice
}

// A KeyOrder says where a new member belongs: before the first that sorts after it.
type KeyOrder func(a, b string) int

// Edit records the splices for changes below container. order applies to the container's own members;
// below that, keys are in alphabetical order, as Pulumi writes them.
func (e *Editor) Edit(container Value, changes []Change, order KeyOrder) error {
	return e.edit(container, leadBefore(e.Text, container.Offset), changes, 0, order)
}

// EditMember is Edit for changes that all lie below one member of a container, which it then need not read.
func (e *Editor) EditMember(member Value, changes []Change) error {
	return e.edit(member, marginOf(e.Text, member), changes, 1, strings.Compare)
}

// edit records the changes to a container that the first depth steps of their paths lead to.
// lead is the white space before the container's own item.
func (e *Editor) edit(container Value, lead string, changes []Change, depth int, order KeyOrder) error {
	here := changes[0].Path[:depth]
	if !container.IsObject() && !container.IsArray() {
		return fmt.Errorf("%s is %s, so nothing can be put below it", here, container.Kind())
	}
	list := newListEdit(container, lead)
	positions := map[Step]int{}
	list.readItems(positions)
	steps, byStep := groupByStep(changes, depth)
	for _, step := range steps {
		if step.IsIndex != container.IsArray() {
			return fmt.Errorf("%s is %s, which the path does not fit", here, container.Kind())
		}
		i, exists := positions[step]
		if i == repeatedKey {
			return fmt.Errorf("%s is a duplicate key, which is never edited", here.Key(step.Key))
		}
		group, err := splitChanges(byStep[step], depth)
		if err != nil {
			return err
		}
		if !list.insert(step, group.inserts) {
			return fmt.Errorf("%s has no place for the new element", here)
		}
		switch {
		case group.whole == nil && group.below == nil:
		case exists:
			err = e.editItem(list, i, group, depth)
		case step.IsIndex:
			err = fmt.Errorf("%s has no element %d", here, step.Index)
		default:
			err = list.addMember(step.Key, group, depth, order)
		}
		if err != nil {
			return err
		}
	}
	list.sortAdded(order)
	return e.rebuild(list)
}

// groupByStep groups changes by the step at depth, and lists the steps in the order that they first occur.
func groupByStep(changes []Change, depth int) ([]Step, map[Step][]Change) {
	var steps []Step
	byStep := map[Step][]Change{}
	for _, change := range changes {
		step := change.Path[depth]
		if byStep[step] == nil {
			steps = append(steps, step)
		}
		byStep[step] = append(byStep[step], change)
	}
	return steps, byStep
}

// itemChanges are the changes whose paths go through one item. Only one of whole and below is set.
type itemChanges struct {
	whole   *Change  // sets or deletes the item
	below   []Change // go on into it
	inserts []string // new elements before it
}

// splitChanges sorts out the changes that share a step. One may be asked for twice, but two may not conflict.
func splitChanges(changes []Change, depth int) (itemChanges, error) {
	var group itemChanges
	for _, change := range changes {
		switch {
		case len(change.Path) > depth+1:
			group.below = append(group.below, change)
		case change.Op == Insert:
			group.inserts = append(group.inserts, change.Raw)
		case group.whole == nil:
			group.whole = &change
		case group.whole.Op != change.Op || group.whole.Raw != change.Raw:
			return itemChanges{}, fmt.Errorf("two edits disagree about %s", change.Path)
		}
	}
	if group.whole != nil && group.below != nil {
		return itemChanges{}, fmt.Errorf("two edits overlap at %s", group.whole.Path)
	}
	slices.Sort(group.inserts)
	group.inserts = slices.Compact(group.inserts)
	return group, nil
}

func (e *Editor) editItem(list *listEdit, i int, group itemChanges, depth int) error {
	it := list.items[i]
	lead := leadBefore(e.Text, it.start)
	switch {
	case group.whole != nil && group.whole.Op == Delete:
		list.removed[i] = true
		return nil
	case group.whole == nil && it.value.IsSet():
		if it.value.IsSecret() {
			return fmt.Errorf("%s is a secret, which can only be replaced whole", group.below[0].Path[:depth+1])
		}
		return e.edit(it.value, lead, group.below, depth+1, strings.Compare)
	}
	raw, err := group.newValue(depth)
	if err != nil {
		return err
	}
	return e.replace(it.value, lead, raw)
}

func (e *Editor) replace(old Value, lead, raw string) error {
	layout, margin := e.Layout.at(lead)
	text, err := layout.Format(raw, margin)
	e.Splices = append(e.Splices, Splice{old.Offset, old.End(), text})
	return err
}

func (l *listEdit) addMember(key string, group itemChanges, depth int, order KeyOrder) error {
	raw, err := group.newValue(depth)
	if err != nil {
		return err
	}
	l.added = append(l.added, addition{l.firstAfter(key, order), key, raw})
	return nil
}

// newValue returns the value for a place that has none yet, or is set whole.
func (c itemChanges) newValue(depth int) (string, error) {
	whole, below := c.whole, c.below
	if whole != nil && whole.Op == Set {
		return whole.Raw, nil
	}
	if whole != nil {
		below = []Change{*whole}
	}
	slices.SortStableFunc(below, func(a, b Change) int {
		return slices.CompareFunc(a.Path, b.Path, func(x, y Step) int { return strings.Compare(x.Key, y.Key) })
	})
	object := "{}"
	for _, change := range below {
		if change.Op != Set {
			return "", fmt.Errorf("%s does not exist", change.Path)
		}
		built, err := Build(object, change.Path[depth+1:], change.Raw)
		if err != nil {
			return "", err
		}
		object = built
	}
	return object, nil
}

// Result returns the text with every splice made.
func (e *Editor) Result() (string, error) {
	slices.SortStableFunc(e.Splices, func(a, b Splice) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	type piece struct {
		at   int // in the result
		text string
	}
	pieces := make([]piece, 0, 2*len(e.Splices)+1)
	size, done := 0, 0
	for _, splice := range append(slices.Clip(e.Splices), Splice{Start: len(e.Text)}) {
		if splice.Start < done {
			return "", errors.New("two edits overlap")
		}
		kept := e.Text[done:splice.Start]
		pieces = append(pieces, piece{size, kept}, piece{size + len(kept), splice.Text})
		size, done = size+len(kept)+len(splice.Text), splice.End
	}
	if size > jsonscan.MaxSize {
		return "", jsonscan.ErrTooLarge
	}
	const perPart = 1000
	out := buffer.New(size)[:size]
	parallel.Each(pieces, perPart, func(part []piece) {
		for _, p := range part {
			copy(out[p.at:], p.text)
		}
	})
	return jsonscan.String(out), nil
}
