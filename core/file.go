package core

import "strings"

// The limits on the files of one message.
const (
	MaxFiles = 8
	// MaxFileBytes is their total size.
	MaxFileBytes = 16 << 20
	// MaxTextFile is the size of one text file, which goes into the prompt whole.
	MaxTextFile = 256 << 10
)

// A File is an image, a PDF or a UTF-8 text that comes with a message. Give its Name and
// Data; the runtime works out the rest. It is stored once in its thread, and erased with it.
type File struct {
	// ID is the same for the same Data.
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Type is image/png, image/jpeg, image/gif, image/webp, application/pdf or text/plain.
	Type string `json:"type,omitempty"`
	Size int    `json:"size,omitzero"`
	// Data is left out of results and events. App.File returns it.
	Data []byte `json:"data,omitempty"`
}

// The types of file besides images.
const (
	PDFType  = "application/pdf"
	TextType = "text/plain"
)

// IsImage reports whether the file is an image.
func (f File) IsImage() bool { return strings.HasPrefix(f.Type, "image/") }

// Reads reports whether the model can be sent f. Any model but an offline one reads text.
func (i ModelInfo) Reads(f File) bool {
	return f.IsImage() && i.Images || f.Type == PDFType && i.PDFs || f.Type == TextType && !i.Offline
}

// tokensOf estimates what files take of a context. Providers scale images down to about the same
// size. A PDF's pages are not counted here, so a long one is found out when the provider refuses it.
func tokensOf(files []File) (n int) {
	for _, f := range files {
		switch f.Type {
		case TextType:
			n += f.Size / 3
		case PDFType:
			n += 3000
		default:
			n += 1500
		}
	}
	return n
}
