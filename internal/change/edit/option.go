package edit

// An Option is a flag of `edit` and the key of the same name in a migration. Either Flag or Texts is set,
// and points to where the value goes.
type Option struct {
	Name, Usage string
	Flag        *bool
	Texts       *[]string
	// Single allows at most one text, and Required demands at least one.
	Single, Required bool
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

// required makes an option one that must be given.
func required(option Option) Option {
	option.Required = true
	return option
}
