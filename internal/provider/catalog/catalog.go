// Package catalog knows which inputs of which resource types a provider fills with a generated name.
// It looks them up in an embedded table, which tools/catalog makes from the providers' SDKs.
package catalog

import "strings"

//go:generate go run ../../../tools/catalog -o table.tsv

// Shape is the form of the part that a provider adds to the logical name.
type Shape uint8

// The shapes of generated names. Letter case, the separator, "alias/" and ".fifo" are not part of a shape.
const (
	Hex        Shape = iota // 7 or 8 hex digits
	ResizedHex              // hex digits, as many as fit the name's length limits
	Letters                 // 8 letters
	UUID                    // a UUID, without the logical name
	Plain                   // no random part, so losing it is harmless
)

// Field is one autonamed input.
type Field struct {
	Input string
	Shape Shape
	// DisabledBy lists the inputs that turn autonaming off, such as namePrefix.
	DisabledBy []string
	// NeedsListing marks a From: default, which every bridge version reuses only if __defaults lists it.
	NeedsListing bool
	// Since and Until bound the provider's major versions that autoname the field; 0 is no bound.
	// They are set only where another major has the type but not the autonamed input.
	Since, Until int
}

// Lookup returns the autonamed inputs of a type, and whether the catalog has the type at all.
// Every type in the catalog is a custom resource.
func Lookup(typ string) (fields []Field, known bool) {
	fields, known = lookup(table, typ)
	if known {
		return fields, true
	}
	// An API version has rows of its own only if its inputs differ from the default version's.
	if base := Unversioned(typ); base != typ {
		return lookup(table, base)
	}
	return nil, false
}

// Covers reports whether the catalog was made from the package's SDK.
func Covers(pkg string) bool {
	prefix := pkg + ":"
	return !strings.Contains(pkg, ":") && strings.HasPrefix(seek(table, prefix), prefix)
}

const azureNative = "azure-native"

// BasePackage returns azure-native for the packages that it makes for one API version, such as
// azure-native_storage_v20240101, and any other package as it is.
func BasePackage(pkg string) string {
	if strings.HasPrefix(pkg, azureNative+"_") {
		return azureNative
	}
	return pkg
}

// Unversioned removes the API version from an azure-native token and returns any other token as it is.
func Unversioned(typ string) string {
	pkg, _, _ := strings.Cut(typ, ":")
	if BasePackage(pkg) != azureNative {
		return typ
	}
	typ = azureNative + typ[len(pkg):]
	module, rest, _ := strings.Cut(typ, "/")
	_, name, versioned := strings.Cut(rest, ":")
	if !versioned {
		return typ
	}
	return module + ":" + name
}
