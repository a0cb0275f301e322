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
