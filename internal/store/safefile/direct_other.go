//go:build !linux

package safefile

import "os"

func writeDirect(*os.File, []byte) int { return 0 }
