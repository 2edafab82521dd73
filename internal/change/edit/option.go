package edit

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// An Option is a flag of `edit` and the key of the same name in a migration. Either Flag or Texts is set,
// and points to where the value goes.
type Option struct {
	Name, Usage string
	Flag        *bool
	Texts       *[]string
	// Single allows at most one text, and Required demands at least one.
	Single, Required bool
	// State is set if the text is the path of another state, which the caller reads and puts there.
	State **snapshot.Snapshot
}

func (o Option) given() bool {
	if o.Flag != nil {
		return *o.Flag
	}
	return len(*o.Texts) > 0
}

// A single is the value of an option that takes one text. It is a list so that an empty text differs from none,
// and so that Validate can refuse a second one.
type single []string

func (s single) given() bool { return len(s) > 0 }

// text returns the value, or "" if none was given.
func (s single) text() string {
	if !s.given() {
		return ""
	}
	return s[0]
}

// option returns an option that fills in s.
func (s *single) option(name, usage string) Option {
	return Option{Name: name, Usage: usage, Texts: (*[]string)(s), Single: true}
}

// A donor is the value of --from: another state, that a verb takes something from.
type donor struct {
	file  single
	state *snapshot.Snapshot
}

func (d *donor) option(usage string) Option {
	option := d.file.option("from", usage)
	option.State = &d.state
	return option
}

// required makes an option one that must be given.
func required(option Option) Option {
	option.Required = true
	return option
}
