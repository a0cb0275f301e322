package offline

import "testing"

func TestWhatIsToBeRememberedIsDraftedInTheUsersWords(t *testing.T) {
	for request, texts := range map[string][]string{
		"Remember ": {"Will is allergic to peanuts", "Olive is allergic to peanuts", "Ana is allergic to egg/milk/soy", "Tom is allergic to shrimp (carries Jext)", "peanuts make her throat swell", "Leo outgrew his egg allergy but is still allergic to peanuts", "Mia is allergic to soy protein"},
		"记住":        {"小明对虾过敏", "小宝对鸡蛋过敏", "小明不吃香菜", "小杰对花生过敏", "孩子对大豆蛋白过敏"},
	} {
		for _, text := range texts {
			if got := describe(understand(request+text, emptyHouse(text))); got != "rememberPreference{text:"+text+"}" {
				t.Errorf("%s: got %s", text, got)
			}
		}
	}
}
