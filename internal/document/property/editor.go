package property

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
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

// An Editor turns changes into splices that touch no other byte. It reads each container on their paths once,
// so a thousand changes to a large value cost what one does.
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

func (e *Editor) edit(container Value, lead string, changes []Change, depth int, order KeyOrder) error {
	here := changes[0].Path[:depth]
	if !container.IsObject() && !container.IsArray() {
		return fmt.Errorf("%s is %s, so nothing can be put below it", here, container.Kind())
	}
	list := newListEdit(container, lead)
	position := map[Step]int{}
	container.eachItem(func(it item) bool {
		if _, repeated := position[it.step]; repeated {
			position[it.step] = -1
		} else {
			position[it.step] = len(list.items)
		}
		list.items = append(list.items, it)
		return true
	})
	steps, byStep := groupByStep(changes, depth)
	for _, step := range steps {
		if step.IsIndex != container.IsArray() {
			return fmt.Errorf("%s is %s, which the path does not fit", here, container.Kind())
		}
		i, exists := position[step]
		if i < 0 {
			return fmt.Errorf("%s is a duplicate key, which is never edited", here.Key(step.Key))
		}
		whole, inserts, below, err := sortChanges(byStep[step], depth)
		if err != nil {
			return err
		}
		for _, raw := range inserts {
			if !step.IsIndex || step.Index > len(list.items) {
				return fmt.Errorf("%s has no place for the new element", here)
			}
			list.added = append(list.added, addition{before: step.Index, raw: raw})
		}
		switch {
		case whole == nil && below == nil:
		case exists:
			err = e.editItem(list, i, whole, below, depth)
		case step.IsIndex:
			err = fmt.Errorf("%s has no element %d", here, step.Index)
		default:
			err = list.addMember(step.Key, whole, below, depth, order)
		}
		if err != nil {
			return err
		}
	}
	if container.IsObject() {
		slices.SortStableFunc(list.added, func(a, b addition) int { return order(a.key, b.key) })
	} else {
		slices.SortStableFunc(list.added, func(a, b addition) int { return strings.Compare(a.raw, b.raw) })
	}
	return e.rebuild(list)
}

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

// sortChanges splits the changes that share a step. The same change may be asked for twice; rivals may not.
func sortChanges(changes []Change, depth int) (whole *Change, inserts []string, below []Change, err error) {
	for _, change := range changes {
		switch {
		case len(change.Path) > depth+1:
			below = append(below, change)
		case change.Op == Insert:
			if !slices.Contains(inserts, change.Raw) {
				inserts = append(inserts, change.Raw)
			}
		case whole == nil:
			whole = &change
		case whole.Op != change.Op || whole.Raw != change.Raw:
			return nil, nil, nil, fmt.Errorf("two edits disagree about %s", change.Path)
		}
	}
	if whole != nil && below != nil {
		return nil, nil, nil, fmt.Errorf("two edits overlap at %s", whole.Path)
	}
	return whole, inserts, below, nil
}

func (e *Editor) editItem(list *listEdit, i int, whole *Change, below []Change, depth int) error {
	it := list.items[i]
	lead := leadBefore(e.Text, it.start)
	switch {
	case whole != nil && whole.Op == Delete:
		list.removed[i] = true
		return nil
	case whole == nil && it.value.IsSet():
		if it.value.IsSecret() {
			return fmt.Errorf("%s is a secret, which can only be replaced whole", below[0].Path[:depth+1])
		}
		return e.edit(it.value, lead, below, depth+1, strings.Compare)
	}
	raw, err := newValue(whole, below, depth)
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

func (l *listEdit) addMember(key string, whole *Change, below []Change, depth int, order KeyOrder) error {
	raw, err := newValue(whole, below, depth)
	if err != nil {
		return err
	}
	before := slices.IndexFunc(l.items, func(it item) bool { return order(it.step.Key, key) > 0 })
	if before < 0 {
		before = len(l.items)
	}
	l.added = append(l.added, addition{before, key, raw})
	return nil
}

// newValue returns the value for a place that has none yet, or is set whole.
func newValue(whole *Change, below []Change, depth int) (string, error) {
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
		var err error
		if object, err = Build(object, change.Path[depth+1:], change.Raw); err != nil {
			return "", err
		}
	}
	return object, nil
}

// Result returns the text with every splice made.
func (e *Editor) Result() (string, error) {
	slices.SortStableFunc(e.Splices, func(a, b Splice) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	size := len(e.Text)
	for _, splice := range e.Splices {
		size += len(splice.Text) - (splice.End - splice.Start)
	}
	if size > jsonscan.MaxSize {
		return "", jsonscan.ErrTooLarge
	}
	out, done := buffer.New(max(size, 0)), 0
	for _, splice := range e.Splices {
		if splice.Start < done {
			return "", errors.New("two edits overlap")
		}
		out = append(append(out, e.Text[done:splice.Start]...), splice.Text...)
		done = splice.End
	}
	return jsonscan.String(append(out, e.Text[done:]...)), nil
}
