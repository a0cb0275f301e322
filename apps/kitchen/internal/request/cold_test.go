package request_test
import ("testing";"os";"time";"syscall";"strings"
"github.com/kaopu-go/kaopu/apps/kitchen/internal/request")
func cpu() time.Duration { var r syscall.Rusage; syscall.Getrusage(0,&r); return time.Duration(r.Utime.Nano()+r.Stime.Nano()) }
func TestCold(t *testing.T){ s:=os.Getenv("T"); if s=="" {t.Skip()}; for range 2 {a:=cpu(); request.Parse(s,wednesday); t.Log(cpu()-a)} }
func TestWorst(t *testing.T){ if os.Getenv("W")=="" {t.Skip()}; for _,u:=range []string{"不要葱,葱可以,","葱","葱和","明天","me and ","no ackee, ","a","葱,","买了鸡蛋",headline,"葱，不，"} {a:=cpu(); request.Parse(strings.Repeat(u,65536/len(u)),wednesday); t.Log(u,cpu()-a)} }
