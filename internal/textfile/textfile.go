// Package textfile reads bounded text, however it was saved.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit of size limits.
const MiB = 1 << 20

// Read returns at most limit+1 bytes, so the caller can tell that the limit was passed.
func Read(r io.Reader, limit int) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, int64(limit)+1))
}

// ReadFile is Read on a named file.
func ReadFile(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := Read(f, limit)
	if err != nil {
		return nil, fmt.Errorf("cannot %w", err)
	}
	return data, nil
}

// Decode returns UTF-8 with LF line endings. A byte order mark decides the
// encoding; without one, bytes that are not UTF-8 are read as Windows-1252.
func Decode(data []byte) string {
	fallback := encoding.Nop
	if !utf8.Valid(data) {
		fallback = charmap.Windows1252
	}
	// These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.String(unicode.BOMOverride(fallback.NewDecoder()), string(data))
	text = strings.TrimLeft(text, "\ufeff")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
