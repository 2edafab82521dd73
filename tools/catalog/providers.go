package main

import "github.com/stack-doctor/stack-doctor/internal/provider/catalog"

// rule finds the autonamed inputs of one resource. Some rules need the rest of its SDK.
type rule func(r resource, all []resource) []catalog.Field

type provider struct {
	name string
	rule rule
	// versions has one release of each major, oldest first. Old states hold tokens that later majors dropped.
	versions []string
}

var providers = []provider{
	{"aws", bridgedFields, []string{"3.38.1", "4.38.1", "5.43.0", "6.83.4", "7.48.0"}},
	{"aws-native", awsNativeFields, []string{"0.126.0", "1.79.0"}},
	{"azure", bridgedFields, []string{"4.42.0", "5.89.2", "6.40.0"}},
	{"azure-native", azureNativeFields, []string{"1.104.0", "2.92.3", "3.28.0"}},
	{"gcp", gcpFields, []string{"4.21.0", "5.26.0", "6.67.1", "7.38.0", "8.41.1", "9.37.0", "10.1.0"}},
	{"google-native", googleNativeFields, []string{"0.32.0"}},
}
