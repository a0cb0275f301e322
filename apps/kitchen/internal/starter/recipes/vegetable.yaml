- id: tomato-eggs
  title: 番茄炒蛋 | Tomato and egg stir-fry
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 番茄 | tomato | 2 piece
    - 鸡蛋 | egg | 3 piece
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 3 g
    - 白糖 | sugar | 3 g | optional
    - 小葱 | scallion | 1 根 | optional
  steps:
    - 番茄切块。鸡蛋加一半盐打散。 | Chop the tomatoes. Beat the eggs with half the salt.
    - 用大半的油把鸡蛋炒到刚凝固，盛出。 | Scramble the eggs in most of the oil until just set, and lift them out.
    - 用剩下的油把番茄炒出汁，倒回鸡蛋，调味后炒匀。 | Cook the tomatoes in the rest until juicy, return the eggs, season and toss.

- id: steamed-egg
  title: 蒸水蛋 | Savoury steamed egg
  cuisine: [chinese]
  servings: 2
  minutes: 20
  ingredients:
    - 鸡蛋 | egg | 3 piece
    - 水 | water | 225 ml
    - 盐 | salt | 2 g
    - 香油 | sesame oil | 3 ml | optional
  steps:
    - 鸡蛋加盐打散，兑入温水，过筛倒进浅碗。 | Beat the eggs with the salt, stir in the water, warmed, and strain into a shallow bowl.
    - 盖上盘子，水开后小火蒸 12 分钟，到中心凝固。 | Cover with a plate and steam gently for 12 minutes, until set in the centre.

- id: cucumber-eggs
  title: 黄瓜炒鸡蛋 | Cucumber and egg stir-fry
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 黄瓜 | cucumber | 1 根
    - 鸡蛋 | egg | 3 piece
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 3 g
  steps:
    - 黄瓜切片。鸡蛋打散，用大半的油炒到凝固，盛出。 | Slice the cucumber. Beat the eggs, scramble them in most of the oil and lift them out.
    - 用剩下的油大火炒黄瓜 1 分钟，倒回鸡蛋，加盐炒匀。 | Stir-fry the cucumber in the rest for 1 minute, return the eggs and toss with the salt.

- id: mapo-tofu
  title: 麻婆豆腐 | Mapo tofu
  cuisine: [chinese, sichuan]
  servings: 2
  minutes: 20
  ingredients:
    - 豆腐 | tofu | 400 g
    - 牛肉末 | ground beef | 80 g
    - 豆瓣酱 | chili bean paste | 25 g
    - 大蒜 | garlic | 2 clove
    - 花椒 | Sichuan peppercorns | 2 g
    - 玉米淀粉 | cornstarch | 8 g
    - 食用油 | cooking oil | 25 ml
    - 水 | water | 200 ml
  steps:
    - 豆腐切丁，在热水里泡 5 分钟。花椒碾碎，大蒜切末。 | Cube the tofu and steep it in hot water for 5 minutes. Grind the peppercorns and mince the garlic.
    - 用油把牛肉末炒酥，加豆瓣酱和蒜末炒出红色，加水和豆腐煮 5 分钟。 | Fry the beef in the oil until crisp, then the chili bean paste and garlic until red. Add the water and tofu and simmer for 5 minutes.
    - 玉米淀粉用凉水调开，分次倒入勾芡，撒上花椒。 | Slake the cornstarch in cold water, stir it in by stages and sprinkle with the peppercorns.

- id: braised-tofu
  title: 香菇烧豆腐 | Tofu braised with shiitake
  cuisine: [chinese]
  servings: 2
  minutes: 25
  ingredients:
    - 豆腐 | tofu | 400 g
    - 香菇 | shiitake mushrooms | 100 g
    - 生抽 | light soy sauce | 20 ml
    - 白糖 | sugar | 3 g
    - 玉米淀粉 | cornstarch | 4 g
    - 食用油 | cooking oil | 25 ml
    - 水 | water | 120 ml
  steps:
    - 豆腐切厚片，擦干，用油煎到两面金黄。 | Slice the tofu thickly, dry it and fry in the oil until golden on both sides.
    - 加香菇片炒软。 | Add the sliced mushrooms and cook until soft.
    - 生抽、白糖、玉米淀粉和水调匀倒入，小火烧 5 分钟。 | Mix the soy sauce, sugar, cornstarch and water, pour it in and simmer for 5 minutes.

- id: vinegar-potatoes
  title: 醋溜土豆丝 | Shredded potatoes with vinegar
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 土豆 | potato | 2 piece
    - 米醋 | rice vinegar | 15 ml
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 3 g
    - 干辣椒 | dried chili | 2 piece | optional
  steps:
    - 土豆切细丝，冲洗到水变清，沥干。 | Cut the potatoes into fine shreds, rinse until the water runs clear and drain.
    - 油烧热，大火炒 3 分钟，到断生但仍然脆。 | Stir-fry in the hot oil for 3 minutes, until cooked but still crisp.
    - 沿锅边淋入米醋，加盐炒匀。 | Pour the vinegar down the side of the pan and toss with the salt.

- id: garlic-broccoli
  title: 蒜蓉西兰花 | Garlic broccoli
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 西兰花 | broccoli | 350 g
    - 大蒜 | garlic | 3 clove
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 西兰花掰成小朵，焯 90 秒后沥干。 | Break up the broccoli, blanch it for 90 seconds and drain.
    - 用油小火炒香蒜末，下西兰花和盐，大火炒 1 分钟。 | Soften the minced garlic in the oil, add the broccoli and salt and toss over high heat for 1 minute.

- id: torn-cabbage
  title: 手撕包菜 | Hand-torn cabbage
  cuisine: [chinese, hunan]
  servings: 2
  minutes: 10
  ingredients:
    - 卷心菜 | cabbage | 400 g
    - 大蒜 | garlic | 2 clove
    - 生抽 | light soy sauce | 10 ml
    - 香醋 | black vinegar | 10 ml
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 1 g
  steps:
    - 卷心菜撕成片，洗净后充分沥干。 | Tear up the cabbage, wash it and dry it well.
    - 用油爆香蒜片，下卷心菜大火炒 3 分钟，加生抽、香醋和盐炒匀。 | Fry sliced garlic in the oil, stir-fry the cabbage over high heat for 3 minutes, and toss with the soy sauce, vinegar and salt.

- id: bok-choy
  title: 清炒小白菜 | Stir-fried bok choy
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 小白菜 | bok choy | 400 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 小白菜洗净沥干，把梗和叶分开。 | Wash and drain the bok choy and part the stems from the leaves.
    - 油烧热，先炒梗 1 分钟，再下叶子和盐，炒到刚变软。 | Stir-fry the stems in the hot oil for 1 minute, then add the leaves and salt and toss until just wilted.

- id: sesame-spinach
  title: 芝麻拌菠菜 | Sesame spinach
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 菠菜 | spinach | 350 g
    - 白芝麻 | sesame seeds | 8 g
    - 香油 | sesame oil | 8 ml
    - 米醋 | rice vinegar | 8 ml
    - 盐 | salt | 2 g
  steps:
    - 菠菜焯 40 秒，过凉后挤干，切段。 | Blanch the spinach for 40 seconds, cool it, squeeze it dry and cut it up.
    - 白芝麻小火炒香，与香油、米醋和盐一起拌入。 | Toast the sesame seeds and toss them in with the sesame oil, vinegar and salt.

- id: three-treasures
  title: 地三鲜 | Eggplant with potato and pepper
  cuisine: [chinese, dongbei]
  servings: 3
  minutes: 30
  ingredients:
    - 茄子 | eggplant | 1 根
    - 土豆 | potato | 1 piece
    - 青椒 | green bell pepper | 1 piece
    - 大蒜 | garlic | 3 clove
    - 生抽 | light soy sauce | 25 ml
    - 白糖 | sugar | 5 g
    - 玉米淀粉 | cornstarch | 5 g
    - 食用油 | cooking oil | 45 ml
    - 水 | water | 80 ml
  steps:
    - 茄子、土豆和青椒切滚刀块。生抽、白糖、玉米淀粉和水调成碗汁。 | Cut the vegetables into chunks. Mix the soy sauce, sugar, cornstarch and water.
    - 用油中火把土豆煎 8 分钟，加茄子煎到变软，再下青椒和蒜末。 | Fry the potato in the oil for 8 minutes, add the eggplant and cook until soft, then the pepper and minced garlic.
    - 倒入碗汁，炒到浓稠。 | Pour in the sauce and toss until it thickens.

- id: garlic-green-beans
  title: 蒜香四季豆 | Garlic green beans
  cuisine: [chinese]
  servings: 2
  minutes: 20
  ingredients:
    - 四季豆 | French beans | 350 g
    - 大蒜 | garlic | 3 clove
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 3 g
    - 水 | water | 120 ml
  steps:
    - 四季豆去筋掰段，用油炒到表皮起皱。 | String and snap the beans and fry them in the oil until they blister.
    - 加水和盐，盖盖焖 10 分钟。四季豆必须完全熟透。 | Add the water and salt, cover and cook for 10 minutes. The beans must be cooked right through.
    - 开盖收干，加蒜末炒香。 | Uncover, cook dry and toss with the minced garlic.

- id: smashed-cucumber
  title: 拍黄瓜 | Smashed cucumber
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 黄瓜 | cucumber | 2 根
    - 大蒜 | garlic | 2 clove
    - 米醋 | rice vinegar | 15 ml
    - 白糖 | sugar | 4 g
    - 盐 | salt | 3 g
    - 香油 | sesame oil | 5 ml | optional
  steps:
    - 黄瓜拍裂切段，加盐腌 10 分钟，倒掉水分。 | Smash and chop the cucumbers, leave with the salt for 10 minutes and drain.
    - 加蒜末和其余调料拌匀。 | Toss with the minced garlic and the other seasonings.

- id: zucchini
  title: 清炒西葫芦 | Stir-fried zucchini
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 西葫芦 | zucchini | 400 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 西葫芦对半剖开，切薄片。 | Halve the zucchini lengthwise and slice it thinly.
    - 油烧热，大火炒 3 分钟，出锅前加盐。 | Stir-fry in the hot oil for 3 minutes and add the salt at the end.

- id: yam-wood-ear
  title: 山药炒木耳 | Chinese yam with wood ear
  cuisine: [chinese]
  servings: 2
  minutes: 40
  ingredients:
    - 山药 | Chinese yam | 300 g
    - 木耳 | wood ear mushrooms | 10 g
    - 胡萝卜 | carrot | 0.5 根
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 干木耳用温水泡 25 分钟，现泡现用。山药戴手套去皮，和胡萝卜一起切片。 | Soak the dried wood ear in warm water for 25 minutes and use it at once. Peel the yam with gloves on, and slice it and the carrot.
    - 全部焯 2 分钟，沥干。 | Blanch them all for 2 minutes and drain.
    - 油烧热，大火炒 2 分钟，加盐。 | Stir-fry in the hot oil for 2 minutes and add the salt.

- id: roast-vegetables
  title: 烤时蔬 | Roast vegetables
  cuisine: [western]
  servings: 3
  minutes: 45
  ingredients:
    - 南瓜 | pumpkin | 400 g
    - 菜花 | cauliflower | 300 g
    - 甜椒 | bell pepper | 1 piece
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 5 g
  steps:
    - 烤箱预热到 210°C。蔬菜切成一口大小。 | Heat the oven to 210°C. Cut the vegetables bite-sized.
    - 拌上橄榄油和盐，平铺在烤盘里烤 30 分钟，中途翻一次。 | Toss with the olive oil and salt, spread on a tray and roast for 30 minutes, turning once.

- id: garden-salad
  title: 田园沙拉 | Garden salad
  cuisine: [western]
  servings: 2
  minutes: 10
  ingredients:
    - 生菜 | lettuce | 150 g
    - 番茄 | tomato | 1 piece
    - 黄瓜 | cucumber | 1 根
    - 柠檬 | lemon | 0.5 piece
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 2 g
  steps:
    - 生菜洗净甩干后撕开，番茄和黄瓜切块。 | Wash, dry and tear the lettuce. Chop the tomato and cucumber.
    - 柠檬挤汁，与橄榄油和盐搅匀，吃之前拌入。 | Whisk the lemon's juice with the olive oil and salt, and dress just before eating.

- id: mashed-potatoes
  title: 奶香土豆泥 | Mashed potatoes
  cuisine: [western]
  servings: 4
  minutes: 30
  ingredients:
    - 土豆 | potato | 900 g
    - 黄油 | butter | 40 g
    - 牛奶 | milk | 120 ml
    - 盐 | salt | 6 g
  steps:
    - 土豆去皮切块，用盐水煮 18 分钟到软。 | Peel and cube the potatoes, and boil in salted water for 18 minutes, until soft.
    - 沥干，加黄油和热牛奶压成泥。 | Drain, and mash with the butter and warm milk.

- id: sweet-potato-wedges
  title: 烤红薯角 | Sweet potato wedges
  cuisine: [western]
  servings: 4
  minutes: 40
  ingredients:
    - 红薯 | sweet potato | 800 g
    - 甜椒粉 | paprika | 3 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 4 g
  steps:
    - 红薯切角，拌上油、甜椒粉和盐。 | Cut the sweet potatoes into wedges and toss with the oil, paprika and salt.
    - 220°C 烤 30 分钟，中途翻一次。 | Roast at 220°C (425°F) for 30 minutes, turning once.

- id: glazed-carrots
  title: 蜜汁胡萝卜 | Honey-glazed carrots
  cuisine: [western]
  servings: 4
  minutes: 20
  ingredients:
    - 胡萝卜 | carrot | 5 piece
    - 蜂蜜 | honey | 20 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 3 g
    - 水 | water | 120 ml
  steps:
    - 胡萝卜切厚片，和其余材料一起盖盖煮 8 分钟。 | Slice the carrots thickly, and simmer covered with everything else for 8 minutes.
    - 开盖收汁，翻到发亮。 | Uncover, and toss until the liquid has become a glaze.

- id: minted-peas
  title: 薄荷豌豆 | Minted peas
  cuisine: [western, british]
  servings: 4
  minutes: 10
  ingredients:
    - 豌豆 | peas | 400 g
    - 薄荷 | mint | 5 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 2 g
  steps:
    - 豌豆煮 3 分钟，沥干。 | Boil the peas for 3 minutes and drain.
    - 拌上薄荷碎、油和盐。 | Toss with the chopped mint, oil and salt.

- id: roast-cauliflower
  title: 烤花菜 | Roast cauliflower
  cuisine: [western]
  servings: 4
  minutes: 35
  ingredients:
    - 花菜 | cauliflower | 1 piece
    - 孜然 | cumin | 3 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 4 g
  steps:
    - 花菜掰小朵，拌上油、孜然和盐。 | Break the cauliflower into florets and toss with the oil, cumin and salt.
    - 220°C 烤 25 分钟，烤到边缘焦黄。 | Roast at 220°C (425°F) for 25 minutes, until browned at the edges.

- id: lemon-broccoli
  title: 柠檬西兰花 | Broccoli with lemon
  cuisine: [western]
  servings: 4
  minutes: 12
  ingredients:
    - 西兰花 | broccoli | 500 g
    - 柠檬 | lemon | 1/2 piece
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 3 g
  steps:
    - 西兰花掰小朵，蒸 5 分钟。 | Steam the broccoli florets for 5 minutes.
    - 拌上油、柠檬汁和盐。 | Dress with the oil, lemon juice and salt.

- id: coleslaw
  title: 凉拌卷心菜丝 | Coleslaw
  cuisine: [western, american]
  servings: 4
  minutes: 15
  ingredients:
    - 卷心菜 | cabbage | 400 g
    - 胡萝卜 | carrot | 1 piece
    - 蛋黄酱 | mayonnaise | 70 g
    - 葡萄酒醋 | wine vinegar | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 卷心菜切细丝，胡萝卜擦丝。 | Shred the cabbage finely and grate the carrot.
    - 拌上蛋黄酱、醋和盐，冷藏到上桌。 | Toss with the mayonnaise, vinegar and salt, and chill until needed.

- id: greek-salad
  title: 希腊沙拉 | Greek salad
  cuisine: [western, greek]
  servings: 4
  minutes: 12
  ingredients:
    - 番茄 | tomato | 3 piece
    - 黄瓜 | cucumber | 1 piece
    - 菲达奶酪 | feta | 120 g
    - 橄榄 | olives | 60 g
    - 牛至 | oregano | 1 g
    - 橄榄油 | olive oil | 30 ml
  steps:
    - 番茄和黄瓜切块，和橄榄一起装盘。 | Cut the tomatoes and cucumber into chunks, and add the olives.
    - 放上奶酪，撒牛至，淋油。 | Top with the feta, oregano and oil.

- id: corn-on-the-cob
  title: 水煮玉米 | Corn on the cob
  cuisine: [western, american]
  servings: 4
  minutes: 15
  ingredients:
    - 玉米 | corn cob | 4 根
    - 盐 | salt | 2 g
    - 黄油 | butter | 20 g | optional
  steps:
    - 玉米剥皮，放进开水里煮 6 分钟。 | Husk the corn and boil it for 6 minutes.
    - 沥干，撒盐。 | Drain and sprinkle with salt.

- id: roast-asparagus
  title: 烤芦笋 | Roast asparagus
  cuisine: [western]
  servings: 4
  minutes: 15
  ingredients:
    - 芦笋 | asparagus | 450 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 2 g
    - 黑胡椒 | black pepper | 1 g
  steps:
    - 芦笋去老根，拌上油、盐和黑胡椒。 | Snap off the woody ends, and toss the asparagus with the oil, salt and pepper.
    - 220°C 烤 8 到 10 分钟。 | Roast at 220°C (425°F) for 8 to 10 minutes.

- id: wilted-spinach
  title: 橄榄油炒菠菜 | Wilted spinach
  cuisine: [western, italian]
  servings: 4
  minutes: 10
  ingredients:
    - 菠菜 | spinach | 500 g
    - 橄榄油 | olive oil | 20 ml
    - 肉豆蔻 | nutmeg | 1 g
    - 盐 | salt | 2 g
  steps:
    - 菠菜洗净，用油炒 2 分钟到变软。 | Wash the spinach and turn it in the hot oil for 2 minutes, until it wilts.
    - 倒掉水，加肉豆蔻和盐。 | Pour off the water, and season with the nutmeg and salt.

- id: roast-sprouts
  title: 烤抱子甘蓝 | Roast Brussels sprouts
  cuisine: [western]
  servings: 4
  minutes: 30
  ingredients:
    - 抱子甘蓝 | brussels sprouts | 500 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 3 g
  steps:
    - 抱子甘蓝对半切开，拌上油和盐。 | Halve the sprouts and toss with the oil and salt.
    - 切口朝下，210°C 烤 22 分钟。 | Roast cut side down at 210°C (410°F) for 22 minutes.

- id: green-beans-vinaigrette
  title: 油醋四季豆 | Green beans in vinaigrette
  cuisine: [western, french]
  servings: 4
  minutes: 18
  ingredients:
    - 四季豆 | french bean | 450 g
    - 黄芥末 | mustard | 10 g
    - 葡萄酒醋 | wine vinegar | 15 ml
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 3 g
  steps:
    - 四季豆去筋，在开水里煮 10 分钟，要煮到熟透。 | Trim the beans and boil them for 10 minutes, until cooked through.
    - 黄芥末、醋、油和盐调匀，趁热拌上。 | Whisk the mustard, vinegar, oil and salt, and toss with the warm beans.

- id: tomato-basil-salad
  title: 番茄罗勒沙拉 | Tomato and basil salad
  cuisine: [western, italian]
  servings: 4
  minutes: 8
  ingredients:
    - 番茄 | tomato | 4 piece
    - 罗勒 | basil | 10 g
    - 橄榄油 | olive oil | 25 ml
    - 葡萄酒醋 | wine vinegar | 10 ml
    - 盐 | salt | 3 g
  steps:
    - 番茄切片，撒盐。 | Slice and salt the tomatoes.
    - 撒上罗勒，淋油和醋。 | Scatter the basil over, and dress with the oil and vinegar.

- id: cucumber-dill-salad
  title: 莳萝黄瓜沙拉 | Cucumber and dill salad
  cuisine: [western]
  servings: 4
  minutes: 15
  ingredients:
    - 黄瓜 | cucumber | 2 piece
    - 莳萝 | dill | 5 g
    - 葡萄酒醋 | wine vinegar | 20 ml
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 黄瓜切薄片，撒盐放 10 分钟，倒掉水。 | Slice the cucumbers thinly, salt them for 10 minutes and drain.
    - 拌上莳萝、醋和油。 | Toss with the dill, vinegar and oil.

- id: thyme-mushrooms
  title: 百里香煎蘑菇 | Mushrooms with thyme
  cuisine: [western]
  servings: 4
  minutes: 15
  ingredients:
    - 蘑菇 | mushroom | 450 g
    - 百里香 | thyme | 2 g
    - 橄榄油 | olive oil | 25 ml
    - 盐 | salt | 3 g
  steps:
    - 蘑菇对半切开，大火煎到水分收干、表面金黄。 | Halve the mushrooms and fry over high heat until dry and golden.
    - 加百里香和盐，再炒 1 分钟。 | Add the thyme and salt, and fry for 1 minute more.

- id: grilled-zucchini
  title: 香草煎西葫芦 | Griddled zucchini
  cuisine: [western, mediterranean]
  servings: 4
  minutes: 15
  ingredients:
    - 西葫芦 | zucchini | 3 piece
    - 牛至 | oregano | 1 g
    - 橄榄油 | olive oil | 25 ml
    - 盐 | salt | 3 g
  steps:
    - 西葫芦切长片，刷油。 | Cut the zucchini into long slices and brush with the oil.
    - 每面煎 3 分钟，撒牛至和盐。 | Griddle for 3 minutes a side, and season with the oregano and salt.

- id: roast-squash
  title: 迷迭香烤南瓜 | Roast squash with rosemary
  cuisine: [western]
  servings: 4
  minutes: 40
  ingredients:
    - 南瓜 | butternut squash | 800 g
    - 迷迭香 | rosemary | 2 g
    - 橄榄油 | olive oil | 25 ml
    - 盐 | salt | 4 g
  steps:
    - 南瓜去皮切块，拌上油、迷迭香和盐。 | Peel and cube the squash, and toss with the oil, rosemary and salt.
    - 200°C 烤 30 分钟。 | Roast at 200°C (400°F) for 30 minutes.

- id: apple-celery-salad
  title: 苹果芹菜沙拉 | Celery and apple salad
  cuisine: [western]
  servings: 4
  minutes: 10
  ingredients:
    - 芹菜 | celery | 250 g
    - 苹果 | apple | 2 piece
    - 柠檬 | lemon | 1/2 piece
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 2 g
    - 核桃 | walnut | 40 g | optional
  steps:
    - 芹菜和苹果切薄片。 | Slice the celery and apples thinly.
    - 马上拌上柠檬汁、油和盐。 | Toss at once with the lemon juice, oil and salt.

- id: braised-leeks
  title: 焖韭葱 | Braised leeks
  cuisine: [western, french]
  servings: 4
  minutes: 25
  ingredients:
    - 韭葱 | leek | 4 piece
    - 百里香 | thyme | 1 g
    - 橄榄油 | olive oil | 25 ml
    - 盐 | salt | 3 g
    - 水 | water | 120 ml
  steps:
    - 韭葱切段洗净，用油煎上色。 | Cut the leeks into lengths, wash them well and brown them in the oil.
    - 加水、百里香和盐，盖盖焖 15 分钟。 | Add the water, thyme and salt, cover and cook for 15 minutes.

- id: kale-salad
  title: 羽衣甘蓝沙拉 | Lemony kale salad
  cuisine: [western]
  servings: 4
  minutes: 12
  ingredients:
    - 羽衣甘蓝 | kale | 250 g
    - 柠檬 | lemon | 1/2 piece
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 2 g
    - 帕马森干酪 | parmesan | 25 g | optional
  steps:
    - 羽衣甘蓝去梗切丝。 | Strip the kale from its stems and shred it.
    - 加油、柠檬汁和盐，用手揉 2 分钟到变软。 | Rub in the oil, lemon juice and salt for 2 minutes, until it softens.
