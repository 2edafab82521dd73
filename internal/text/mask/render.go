package mask

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// standIns are shown in place of the values of each class but plain.
var standIns = [...]string{
	absent:  "(absent)",
	unknown: "[unknown]",
	asset:   "[asset]",
	archive: "[archive]",

	markedSecret:  property.Masked,
	secretByPlace: property.Masked,
	quotesSecret:  property.Masked,

	unknownSpecial:  Hidden,
	providerSetting: Hidden,
	labelled:        Hidden,
	holdsCredential: Hidden,
	sensitiveName:   Hidden,
}

// A writer renders one value. It decides nothing: it asks its classifier about the value and each child.
type writer struct {
	classifier
	out strings.Builder
}

func (w *writer) write(path property.Path, v property.Value, isLabelled bool) {
	switch found := w.classify(path, v, isLabelled); {
	case found != plain:
		w.out.WriteString(standIns[found])
	case v.IsObject() || v.IsArray():
		w.writeChildren(path, v)
	case v.IsString():
		text := v.Text()
		w.out.WriteString(strconv.Quote(text[:min(len(text), 2*width)]))
	default:
		w.out.WriteString(v.Raw)
	}
}

// writeChildren writes an object or an array, and stops once the line is full.
func (w *writer) writeChildren(path property.Path, v property.Value) {
	w.out.WriteByte(v.Raw[0])
	separator, labelledSteps := "", labelledChildren(v)
	for step, child := range v.Children() {
		if w.out.Len() > width {
			return
		}
		w.out.WriteString(separator)
		if !step.IsIndex {
			w.out.WriteString(jsonscan.Quote(w.key(step.Key, len(path) <= 1)) + ": ")
		}
		w.write(path.Join(property.Path{step}), child, slices.Contains(labelledSteps, step))
		separator = ", "
	}
	w.out.WriteByte(v.Raw[len(v.Raw)-1])
}
