- id: steamed-sea-bass
  title: 清蒸鲈鱼 | Steamed sea bass
  cuisine: [chinese, cantonese]
  servings: 3
  minutes: 25
  ingredients:
    - 鲈鱼 | sea bass | 600 g
    - 姜 | ginger | 15 g
    - 小葱 | scallion | 3 根
    - 生抽 | light soy sauce | 25 ml
    - 食用油 | cooking oil | 15 ml
  steps:
    - 鲈鱼去鳞去内脏，擦干，两面划刀，铺上一半姜丝。 | Scale, gut and dry the fish. Slash both sides and scatter with half the ginger, shredded.
    - 水开后大火蒸 9 分钟，到鱼肉能轻松离骨，倒掉盘里的汁。 | Steam over high heat for 9 minutes, until the flesh leaves the bone, and pour off the liquid.
    - 铺上葱丝和剩下的姜丝，浇上烧热的油，再淋生抽。 | Top with shredded scallions and the other ginger, pour over the hot oil, then the soy sauce.

- id: garlic-shrimp
  title: 蒜蓉虾 | Garlic shrimp
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 虾 | shrimp | 350 g
    - 大蒜 | garlic | 5 clove
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 2 g
  steps:
    - 虾剪须、挑去虾线，擦干。大蒜切末。 | Trim, devein and dry the shrimp. Mince the garlic.
    - 油烧热，把虾每面煎 2 分钟，到通体变红。 | Fry the shrimp in the hot oil for 2 minutes a side, until pink all over.
    - 转小火，加蒜末和盐炒 1 分钟。 | Lower the heat, add the garlic and salt and toss for 1 minute.

- id: pan-fried-salmon
  title: 香煎三文鱼 | Pan-fried salmon
  cuisine: [western]
  servings: 2
  minutes: 15
  ingredients:
    - 三文鱼 | salmon | 300 g
    - 柠檬 | lemon | 0.5 piece
    - 橄榄油 | olive oil | 10 ml
    - 盐 | salt | 3 g
    - 黑胡椒 | black pepper | 1 g
  steps:
    - 三文鱼擦干，撒上盐和黑胡椒。 | Dry the salmon and season it with the salt and black pepper.
    - 橄榄油烧热，鱼皮朝下中火煎 5 分钟，翻面再煎 3 分钟。 | Fry skin side down in the olive oil over medium heat for 5 minutes, then turn and cook for 3 more.
    - 出锅后挤上柠檬汁。 | Squeeze the lemon over it.

- id: baked-cod-tomatoes
  title: 番茄烤鳕鱼 | Baked cod with tomatoes
  cuisine: [western]
  servings: 2
  minutes: 30
  ingredients:
    - 鳕鱼 | cod | 320 g
    - 番茄 | tomato | 2 piece
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 3 g
    - 黑胡椒 | black pepper | 1 g
  steps:
    - 烤箱预热到 200°C。番茄切块，拌上一半橄榄油，先烤 10 分钟。 | Heat the oven to 200°C. Chop the tomatoes, toss with half the olive oil and roast for 10 minutes.
    - 放上鳕鱼，淋剩下的橄榄油，撒盐和黑胡椒。 | Lay the cod on top with the rest of the olive oil, the salt and black pepper.
    - 再烤 12 分钟，到鱼肉一拨就散。 | Bake for 12 minutes, until it flakes.

- id: braised-hairtail
  title: 红烧带鱼 | Red-braised hairtail
  cuisine: [chinese]
  servings: 3
  minutes: 35
  ingredients:
    - 带鱼 | hairtail | 500 g
    - 玉米淀粉 | cornstarch | 20 g
    - 姜 | ginger | 10 g
    - 生抽 | light soy sauce | 25 ml
    - 香醋 | black vinegar | 10 ml
    - 白糖 | sugar | 10 g
    - 食用油 | cooking oil | 40 ml
    - 水 | water | 200 ml
  steps:
    - 带鱼切段，擦干，薄薄拍上玉米淀粉。 | Cut the fish into lengths, dry it and dust with the cornstarch.
    - 用油煎到两面金黄，倒出多余的油。 | Fry in the oil until golden on both sides, and pour off the spare oil.
    - 加姜片、生抽、香醋、白糖和水，小火烧 12 分钟后收汁。 | Add sliced ginger, the soy sauce, vinegar, sugar and water. Simmer for 12 minutes, then reduce.

- id: ginger-clams
  title: 姜葱炒蛤蜊 | Clams with ginger and scallion
  cuisine: [chinese, cantonese]
  servings: 2
  minutes: 15
  ingredients:
    - 蛤蜊 | clams | 600 g
    - 姜 | ginger | 15 g
    - 小葱 | scallion | 3 根
    - 料酒 | Shaoxing wine | 20 ml
    - 食用油 | cooking oil | 15 ml
  steps:
    - 用已经吐净沙的蛤蜊，刷洗干净，壳破的丢掉。 | Scrub the purged clams and throw away any that are broken.
    - 用油爆香姜丝，下蛤蜊和料酒，盖盖大火焖 5 分钟。 | Fry shredded ginger in the oil, add the clams and wine, cover and cook over high heat for 5 minutes.
    - 丢掉没开口的，加葱段翻匀。 | Throw away any that stay shut, and toss with the scallions.

- id: shrimp-cucumber
  title: 黄瓜炒虾仁 | Shrimp with cucumber
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 虾仁 | peeled shrimp | 200 g
    - 黄瓜 | cucumber | 1 根
    - 玉米淀粉 | cornstarch | 4 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 3 g
  steps:
    - 虾仁擦干，用玉米淀粉和一半盐抓匀。黄瓜切丁。 | Dry the shrimp and toss with the cornstarch and half the salt. Dice the cucumber.
    - 油烧热，把虾仁炒到变色卷起。 | Stir-fry the shrimp in the hot oil until pink and curled.
    - 加黄瓜和剩下的盐，再炒 1 分钟。 | Add the cucumber and the other salt and toss for 1 minute.

- id: crumbed-cod
  title: 柠檬脆皮烤鱼 | Lemon-crumbed baked fish
  cuisine: [western]
  servings: 4
  minutes: 25
  ingredients:
    - 鳕鱼 | cod | 600 g
    - 面包糠 | breadcrumbs | 60 g
    - 柠檬 | lemon | 1 piece
    - 欧芹 | parsley | 10 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 4 g
  steps:
    - 烤箱预热到 200°C。面包糠拌上油、柠檬皮屑、欧芹和盐。 | Heat the oven to 200°C (400°F). Mix the breadcrumbs with the oil, lemon zest, parsley and salt.
    - 压在鱼上，烤 12 到 15 分钟，烤到中心 63°C、一拨就散。挤上柠檬汁。 | Press onto the fish and bake for 12 to 15 minutes, until it flakes and is 63°C (145°F) inside. Squeeze the lemon over it.
