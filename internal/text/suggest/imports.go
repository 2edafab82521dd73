package suggest

import "path/filepath"

// Import returns the guarded import of a file, which goes ahead while the stack has the digest base. It does not
// ask: the change has been shown, and the digest proves that it is still the change that will be made.
// skipped are the IDs of checks that must not stop it.
func (s Stack) Import(file, base string, skipped ...string) string {
	line := s.guarded(file, base) + " --write --yes"
	for _, check := range skipped {
		line += " --skip " + quote(check)
	}
	return line
}

func (s Stack) guarded(file, base string) string {
	line := s.Line(Doctor("import", fileArgument(file)))
	if base != "" {
		line += " --base " + base
	}
	return line
}

// PlainImport returns Pulumi's own import, which overwrites whatever the stack holds. The file must be a plain export.
func (s Stack) PlainImport(file string, flags ...string) string {
	return s.Line(Pulumi("stack", "import", "--file", s.pathForPulumi(file)).With(flags...))
}

// ForcedImport returns the import of a file that the guarded one refuses. That still checks the digest first.
// plain says that Pulumi reads the file as it is; any other is converted on the way.
func (s Stack) ForcedImport(file, base string, plain bool) string {
	check := s.guarded(file, base) + " --check && "
	if plain {
		return check + s.PlainImport(file, "--force")
	}
	convert := Doctor("fix", "--no-repairs", fileArgument(file), "-o", "-")
	return check + convert.String() + " 2>/dev/null | " + s.Line(Pulumi("stack", "import", "--force"))
}

// pathForPulumi returns a path that still leads to the file once pulumi, or the user, has changed directory.
func (s Stack) pathForPulumi(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && (s.Dir != "" || s.Elsewhere) {
		return absolute
	}
	return fileArgument(path)
}
