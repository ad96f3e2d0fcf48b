package journal

import (
	"os"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock makes runs with one undo file take turns, so that none mistakes another's pending
// file for that of a killed run. It calls waiting if it has to wait for a second.
func lock(path string, waiting func()) (unlock func(), err error) {
	notice := time.AfterFunc(time.Second, waiting)
	defer notice.Stop()
	for {
		f, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		locked, err := f.Stat()
		if err != nil {
			f.Close()
			return nil, err
		}
		// The previous holder removes the file, and a lock on a removed file excludes nobody.
		if current, err := os.Stat(path); err == nil && os.SameFile(locked, current) {
			return func() {
				_ = os.Remove(path) // A leftover lock file does no harm.
				f.Close()
			}, nil
		}
		f.Close()
	}
}
