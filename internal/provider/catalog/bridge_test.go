package catalog

import "testing"

func TestReusesUnlisted(t *testing.T) {
	tests := []struct {
		pkg, version string
		want         bool
	}{
		{"aws", "5.43.0", false},
		{"aws", "6.7.0-alpha.1+abc", false},
		{"aws", "6.7.0", true},
		{"aws", "6.7.0+dirty-tree", true},
		{"aws", "v6.10.0", true},
		{"aws", "7.0.0-alpha.1", true},
		{"azure", "5.45.0", false},
		{"azure", "5.60.0", true},
		{"gcp", "6.9.0", false},
		{"gcp", "6.65.0", true},
		{"gcp", "10.1.0", true},
		{"gcp", "", false},
		{"gcp", "10", false},
		{"gcp", "10.x.0", false},
		{"gcp", "10.1.0.0", false},
		{"digitalocean", "99.0.0", false},
	}
	for _, tt := range tests {
		if got := ReusesUnlisted(tt.pkg, tt.version); got != tt.want {
			t.Errorf("ReusesUnlisted(%q, %q) = %v", tt.pkg, tt.version, got)
		}
	}
}
