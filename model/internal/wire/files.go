package wire

import (
	"encoding/base64"

	"github.com/kaopu-go/kaopu"
)

// DataURL returns a file as a data: URL.
func DataURL(f kaopu.File) string {
	return "data:" + f.Type + ";base64," + base64.StdEncoding.EncodeToString(f.Data)
}

// Extra returns c.Extra without the settings that req has, which take their place.
func Extra(c *Config, req *kaopu.Request) kaopu.JSON {
	var members map[string]kaopu.JSON
	if req.Temperature == nil && req.TopP == nil && req.Stop == nil || Unmarshal(c.Extra, &members) != nil {
		return c.Extra
	}
	for name, set := range map[string]bool{"temperature": req.Temperature != nil, "top_p": req.TopP != nil, "stop": req.Stop != nil, "stop_sequences": req.Stop != nil} {
		if set {
			delete(members, name)
		}
	}
	extra, _ := Marshal(members) // It has just been decoded.
	return extra
}
