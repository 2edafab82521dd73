package snapshot

// MissingSafeguards returns the flags that keep an object from deletion which other has and r lacks.
func MissingSafeguards(r, other *Resource) []string {
	var flags []string
	if other.Protect && !r.Protect {
		flags = append(flags, "protect")
	}
	if other.RetainOnDelete && !r.RetainOnDelete {
		flags = append(flags, "retainOnDelete")
	}
	return flags
}
