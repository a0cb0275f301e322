- id: egg-fried-rice
  title: 蛋炒饭 | Egg fried rice
  cuisine: [chinese]
  servings: 2
  minutes: 35
  ingredients:
    - 大米 | rice | 180 g
    - 鸡蛋 | egg | 3 piece
    - 豌豆 | peas | 80 g
    - 食用油 | cooking oil | 25 ml
    - 盐 | salt | 4 g
    - 小葱 | scallion | 2 根 | optional
  steps:
    - 大米煮成饭，摊开晾凉；用隔夜饭更好。 | Cook the rice and spread it out to cool, or use yesterday's.
    - 鸡蛋打散，用一半油炒碎，盛出。 | Beat the eggs, scramble them in half the oil and lift them out.
    - 用剩下的油炒熟豌豆，下米饭炒散，炒到热透。 | Cook the peas in the rest, add the rice, break it up and fry until piping hot.
    - 倒回鸡蛋，加盐炒匀。 | Return the eggs and toss with the salt.

- id: tomato-egg-noodles
  title: 番茄鸡蛋面 | Tomato and egg noodle soup
  cuisine: [chinese]
  servings: 2
  minutes: 20
  ingredients:
    - 面条 | noodles | 200 g
    - 番茄 | tomato | 2 piece
    - 鸡蛋 | egg | 2 piece
    - 小白菜 | bok choy | 100 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 5 g
    - 水 | water | 900 ml
  steps:
    - 鸡蛋打散，用油炒熟盛出，再把切块的番茄炒出汁。 | Scramble the eggs in the oil and lift them out, then cook the chopped tomatoes until juicy.
    - 加水和盐煮开，下面条煮到熟。 | Add the water and salt, bring to the boil and cook the noodles in it.
    - 最后 1 分钟放入小白菜和鸡蛋。 | Add the bok choy and eggs for the last minute.

- id: scallion-noodles
  title: 葱油拌面 | Scallion oil noodles
  cuisine: [chinese, shanghai]
  servings: 2
  minutes: 25
  ingredients:
    - 面条 | noodles | 220 g
    - 小葱 | scallion | 8 根
    - 生抽 | light soy sauce | 30 ml
    - 老抽 | dark soy sauce | 10 ml
    - 白糖 | sugar | 10 g
    - 食用油 | cooking oil | 45 ml
  steps:
    - 小葱切段擦干，用油小火炸 12 分钟到焦黄，捞出。 | Cut and dry the scallions, fry them gently in the oil for 12 minutes until brown, and lift them out.
    - 关火，往油里加生抽、老抽和白糖，搅到化开。 | Off the heat, stir both soy sauces and the sugar into the oil.
    - 面条煮熟沥干，拌上酱汁，放上炸好的葱。 | Boil and drain the noodles, toss with the sauce and top with the scallions.

- id: spaghetti-bolognese
  title: 番茄肉酱意面 | Spaghetti with meat sauce
  cuisine: [western, italian]
  servings: 4
  minutes: 50
  ingredients:
    - 意大利面 | pasta | 360 g
    - 牛肉末 | ground beef | 400 g
    - 番茄 | tomato | 5 piece
    - 洋葱 | onion | 1 piece
    - 胡萝卜 | carrot | 1 根
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 8 g
    - 帕马森干酪 | parmesan | 30 g | optional
  steps:
    - 洋葱和胡萝卜切碎，用橄榄油炒软，加牛肉末炒到焦黄。 | Soften the finely chopped onion and carrot in the olive oil, then brown the beef.
    - 加切碎的番茄和盐，小火炖 30 分钟。 | Add the chopped tomatoes and salt and simmer for 30 minutes.
    - 意大利面按包装上的时间煮熟，沥干后拌入锅里。 | Boil the pasta as its packet says, drain and toss it in the pan.

- id: mushroom-spaghetti
  title: 蘑菇意面 | Spaghetti with mushrooms
  cuisine: [western, italian]
  servings: 2
  minutes: 25
  ingredients:
    - 意大利面 | pasta | 180 g
    - 蘑菇 | mushrooms | 250 g
    - 菠菜 | spinach | 100 g
    - 大蒜 | garlic | 3 clove
    - 橄榄油 | olive oil | 35 ml
    - 盐 | salt | 4 g
  steps:
    - 意大利面按包装上的时间煮熟，留一些煮面的水。 | Boil the pasta as its packet says and keep some of the water.
    - 蘑菇切片，用橄榄油煎到金黄，加蒜片、菠菜和盐炒软。 | Brown the sliced mushrooms in the olive oil, then add sliced garlic, the spinach and salt.
    - 倒入意大利面和留下的水，翻拌到汁裹在面上。 | Toss in the pasta with enough of its water to coat it.

- id: chicken-rice-pot
  title: 香菇鸡肉焖饭 | Chicken and shiitake rice pot
  cuisine: [chinese]
  servings: 3
  minutes: 45
  ingredients:
    - 大米 | rice | 270 g
    - 鸡腿肉 | chicken thigh | 350 g
    - 香菇 | shiitake mushrooms | 100 g
    - 胡萝卜 | carrot | 1 根
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 6 g
    - 水 | water | 350 ml
  steps:
    - 鸡腿肉、香菇和胡萝卜切丁，用油炒到鸡肉变色。 | Dice the chicken, mushrooms and carrot and fry in the oil until the chicken turns white.
    - 加淘好的大米、水和盐，煮开后盖盖，最小火焖 18 分钟。 | Add the rinsed rice, water and salt. Bring to the boil, cover and cook on the lowest heat for 18 minutes.
    - 关火再焖 10 分钟，拌匀。 | Leave covered off the heat for 10 minutes, then fluff.

- id: chickpea-coconut-rice
  title: 椰香鹰嘴豆饭 | Coconut chickpeas with rice
  cuisine: [indian]
  servings: 3
  minutes: 35
  ingredients:
    - 鹰嘴豆 | chickpeas | 400 g
    - 大米 | rice | 220 g
    - 椰浆 | coconut milk | 250 ml
    - 番茄 | tomato | 2 piece
    - 菠菜 | spinach | 150 g
    - 姜 | ginger | 10 g
    - 姜黄粉 | turmeric | 3 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 5 g
  steps:
    - 把大米煮成饭。鹰嘴豆用煮熟的或罐装的，沥干。 | Cook the rice. Use cooked or canned chickpeas, drained.
    - 用油炒香姜末和姜黄粉，加切碎的番茄炒软。 | Fry the minced ginger and turmeric in the oil, then soften the chopped tomatoes.
    - 加鹰嘴豆、椰浆和盐煮 12 分钟，拌入菠菜，浇在饭上。 | Simmer with the chickpeas, coconut milk and salt for 12 minutes, stir in the spinach and spoon over the rice.

- id: beef-rice-bowl
  title: 洋葱牛肉盖饭 | Beef and onion rice bowl
  cuisine: [japanese]
  servings: 2
  minutes: 30
  ingredients:
    - 大米 | rice | 180 g
    - 牛肉 | beef | 250 g
    - 洋葱 | onion | 1 piece
    - 生抽 | light soy sauce | 30 ml
    - 白糖 | sugar | 10 g
    - 水 | water | 150 ml
  steps:
    - 把大米煮成饭。牛肉切极薄的片，洋葱切丝。 | Cook the rice. Slice the beef very thinly and slice the onion.
    - 洋葱与水、生抽、白糖一起煮 5 分钟。 | Simmer the onion in the water, soy sauce and sugar for 5 minutes.
    - 下牛肉煮 3 分钟到变色，连汁浇在饭上。 | Add the beef, cook for 3 minutes until no pink is left, and spoon over the rice.

- id: vegetable-fried-rice
  title: 什锦蔬菜炒饭 | Vegetable fried rice
  cuisine: [chinese]
  servings: 2
  minutes: 35
  ingredients:
    - 大米 | rice | 180 g
    - 胡萝卜 | carrot | 1 根
    - 豌豆 | peas | 100 g
    - 香菇 | shiitake mushrooms | 80 g
    - 食用油 | cooking oil | 25 ml
    - 盐 | salt | 4 g
  steps:
    - 大米煮成饭，摊开晾凉；用隔夜饭更好。 | Cook the rice and spread it out to cool, or use yesterday's.
    - 胡萝卜和香菇切小丁，与豌豆一起用油炒 4 分钟。 | Dice the carrot and mushrooms small and fry with the peas in the oil for 4 minutes.
    - 下米饭炒散，炒到热透，加盐。 | Add the rice, break it up, fry until piping hot and add the salt.

- id: chili-con-carne
  title: 墨西哥辣肉酱饭 | Chili con carne with rice
  cuisine: [western, american, mexican]
  servings: 4
  minutes: 45
  ingredients:
    - 牛肉末 | ground beef | 450 g
    - 红腰豆 | kidney beans | 1 can
    - 番茄罐头 | canned tomatoes | 400 g
    - 洋葱 | onion | 1 piece
    - 孜然 | cumin | 5 g
    - 辣椒粉 | chili powder | 3 g
    - 大米 | rice | 280 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 6 g
  steps:
    - 洋葱炒软，下牛肉末炒到变色，加孜然和辣椒粉。 | Soften the onion, brown the beef with it, and stir in the cumin and chili powder.
    - 加番茄、沥干的罐头豆和盐，小火煮 30 分钟。 | Add the tomatoes, the drained canned beans and the salt, and simmer for 30 minutes.
    - 同时煮好米饭，配着吃。 | Cook the rice meanwhile, and serve the chili over it.

- id: cottage-pie
  title: 农舍派 | Cottage pie
  cuisine: [western, british]
  servings: 4
  minutes: 70
  ingredients:
    - 牛肉末 | ground beef | 500 g
    - 土豆 | potato | 900 g
    - 胡萝卜 | carrot | 2 piece
    - 洋葱 | onion | 1 piece
    - 豌豆 | peas | 120 g
    - 黄油 | butter | 40 g
    - 牛奶 | milk | 100 ml
    - 面粉 | flour | 15 g
    - 盐 | salt | 8 g
    - 水 | water | 300 ml
  steps:
    - 土豆煮软，加黄油、牛奶和一半盐压成泥。 | Boil the potatoes until soft, and mash with the butter, milk and half the salt.
    - 牛肉末和洋葱丁、胡萝卜丁炒上色，拌入面粉，加水、豌豆和剩下的盐煮 15 分钟。 | Brown the beef with the diced onion and carrots. Stir in the flour, add the water, peas and remaining salt, and simmer for 15 minutes.
    - 装进烤盘，铺上土豆泥，200°C 烤 25 分钟。 | Put it in a dish, cover with the mash and bake at 200°C (400°F) for 25 minutes.

- id: chicken-fajitas
  title: 墨西哥鸡肉卷 | Chicken fajitas
  cuisine: [western, mexican]
  servings: 4
  minutes: 30
  ingredients:
    - 鸡胸肉 | chicken breast | 500 g
    - 甜椒 | bell pepper | 2 piece
    - 洋葱 | onion | 1 piece
    - 卷饼 | tortilla | 8 piece
    - 甜椒粉 | paprika | 5 g
    - 孜然 | cumin | 3 g
    - 青柠 | lime | 1 piece
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 5 g
  steps:
    - 鸡肉切条，拌上甜椒粉、孜然、盐和一半油。 | Cut the chicken into strips and toss with the paprika, cumin, salt and half the oil.
    - 大火炒到熟透（中心 74°C），盛出。用剩下的油炒甜椒和洋葱。 | Fry over high heat until cooked through (74°C, 165°F) and lift out. Fry the peppers and onion in the rest of the oil.
    - 合在一起，挤上青柠汁，用热卷饼卷着吃。 | Combine, squeeze the lime over, and serve in warm tortillas.

- id: mac-and-cheese
  title: 芝士通心粉 | Macaroni cheese
  cuisine: [western, american]
  servings: 4
  minutes: 30
  ingredients:
    - 通心粉 | macaroni | 350 g
    - 切达奶酪 | cheddar | 220 g
    - 牛奶 | milk | 600 ml
    - 黄油 | butter | 40 g
    - 面粉 | flour | 40 g
    - 盐 | salt | 4 g
  steps:
    - 通心粉用盐水煮熟，沥干。 | Boil the macaroni in salted water and drain it.
    - 黄油化开，下面粉炒 1 分钟，边搅边加牛奶，煮到变稠。 | Melt the butter, cook the flour in it for 1 minute, and whisk in the milk until it thickens.
    - 离火拌入奶酪碎和通心粉。 | Off the heat, stir in the grated cheddar and the macaroni.

- id: tuna-pasta
  title: 金枪鱼番茄意面 | Tuna and tomato pasta
  cuisine: [western, italian]
  servings: 4
  minutes: 25
  ingredients:
    - 意大利面 | pasta | 350 g
    - 金枪鱼 | tuna | 2 can
    - 番茄罐头 | canned tomatoes | 400 g
    - 蒜 | garlic | 2 clove
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 5 g
    - 橄榄 | olives | 60 g | optional
  steps:
    - 意面用盐水煮熟。 | Boil the pasta in salted water.
    - 同时用油炒香蒜片，加番茄煮 10 分钟，拌入沥干的金枪鱼。 | Meanwhile soften the garlic in the oil, simmer the tomatoes with it for 10 minutes, and stir in the drained tuna.
    - 和意面、少许面汤拌匀。 | Toss with the pasta and a little of its water.

- id: sausage-traybake
  title: 香肠烤土豆 | Sausage and potato traybake
  cuisine: [western, british]
  servings: 4
  minutes: 50
  ingredients:
    - 香肠 | sausage | 8 piece
    - 土豆 | potato | 800 g
    - 洋葱 | onion | 2 piece
    - 迷迭香 | rosemary | 2 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 4 g
  steps:
    - 烤箱预热到 200°C。土豆和洋葱切块，拌上油、迷迭香和盐，烤 15 分钟。 | Heat the oven to 200°C (400°F). Toss chunks of potato and onion with the oil, rosemary and salt, and roast for 15 minutes.
    - 放上香肠再烤 25 分钟，中途翻面，烤到香肠中心 74°C。 | Add the sausages and roast for 25 minutes more, turning once, until they are 74°C (165°F) inside.

- id: mushroom-risotto
  title: 蘑菇烩饭 | Mushroom risotto
  cuisine: [western, italian]
  servings: 4
  minutes: 40
  ingredients:
    - 大米 | rice | 300 g
    - 蘑菇 | mushroom | 400 g
    - 洋葱 | onion | 1 piece
    - 蔬菜高汤 | vegetable stock | 1200 ml
    - 帕马森干酪 | parmesan | 60 g
    - 黄油 | butter | 40 g
    - 盐 | salt | 3 g
  steps:
    - 用一半黄油把蘑菇片和洋葱丁炒上色，下短粒米炒 1 分钟。 | Brown the sliced mushrooms and diced onion in half the butter. Stir in short-grain rice for 1 minute.
    - 分次加入热的蔬菜高汤，边加边搅，约 20 分钟煮到米熟。 | Add the hot vegetable stock a ladle at a time, stirring, for about 20 minutes, until the rice is tender.
    - 离火拌入干酪、剩下的黄油和盐。 | Off the heat, beat in the parmesan, the remaining butter and the salt.

- id: black-bean-tacos
  title: 黑豆塔可 | Black bean tacos
  cuisine: [western, mexican]
  servings: 4
  minutes: 20
  ingredients:
    - 黑豆 | black beans | 2 can
    - 卷饼 | tortilla | 8 piece
    - 洋葱 | onion | 1 piece
    - 牛油果 | avocado | 2 piece
    - 青柠 | lime | 1 piece
    - 孜然 | cumin | 4 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 4 g
  steps:
    - 洋葱丁炒软，加孜然、沥干的罐头黑豆和盐，边压边炒 5 分钟。 | Soften the diced onion. Add the cumin, drained canned beans and salt, and fry for 5 minutes, crushing some.
    - 牛油果加青柠汁压成泥，和豆子一起夹进热卷饼。 | Mash the avocados with the lime juice, and fill warm tortillas with both.

- id: chicken-rice-paprika
  title: 西班牙鸡肉饭 | Spanish chicken and rice
  cuisine: [western, spanish]
  servings: 4
  minutes: 45
  ingredients:
    - 鸡腿肉 | chicken thigh | 600 g
    - 大米 | rice | 300 g
    - 甜椒 | bell pepper | 1 piece
    - 洋葱 | onion | 1 piece
    - 豌豆 | peas | 100 g
    - 甜椒粉 | paprika | 6 g
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 8 g
    - 水 | water | 650 ml
  steps:
    - 鸡肉切块煎上色，加洋葱和甜椒炒软。 | Brown the chicken in pieces, then soften the onion and pepper with it.
    - 加米、甜椒粉、盐和水，盖盖小火煮 18 分钟。 | Add the rice, paprika, salt and water, cover and simmer for 18 minutes.
    - 撒上豌豆再焖 5 分钟，鸡肉中心要到 74°C。 | Scatter the peas over and cover for 5 minutes more. The chicken must be 74°C (165°F) inside.

- id: shrimp-spaghetti
  title: 柠檬蒜香虾意面 | Lemon shrimp spaghetti
  cuisine: [western, italian]
  servings: 4
  minutes: 25
  ingredients:
    - 意大利细面 | spaghetti | 350 g
    - 虾仁 | peeled shrimp | 400 g
    - 蒜 | garlic | 4 clove
    - 柠檬 | lemon | 1 piece
    - 欧芹 | parsley | 10 g
    - 橄榄油 | olive oil | 50 ml
    - 盐 | salt | 6 g
  steps:
    - 意面用盐水煮熟。 | Boil the spaghetti in salted water.
    - 用油炒香蒜片，下虾仁炒到变红、不透明。 | Soften the sliced garlic in the oil, and fry the shrimp until pink and opaque.
    - 加意面、柠檬汁、欧芹和少许面汤拌匀。 | Toss with the spaghetti, lemon juice, parsley and a little pasta water.

- id: lentil-bolognese
  title: 小扁豆酱意面 | Lentil and tomato pasta
  cuisine: [western, italian]
  servings: 4
  minutes: 40
  ingredients:
    - 意大利面 | pasta | 350 g
    - 小扁豆 | lentils | 180 g
    - 番茄罐头 | canned tomatoes | 400 g
    - 胡萝卜 | carrot | 1 piece
    - 洋葱 | onion | 1 piece
    - 牛至 | oregano | 2 g
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 7 g
    - 水 | water | 500 ml
  steps:
    - 洋葱丁和胡萝卜丁用油炒软。 | Soften the diced onion and carrot in the oil.
    - 加红扁豆、番茄、牛至、盐和水，小火煮 25 分钟。 | Add red lentils, the tomatoes, oregano, salt and water, and simmer for 25 minutes.
    - 意面煮熟，浇上酱。 | Boil the pasta and spoon the sauce over it.

- id: turkey-stuffed-peppers
  title: 火鸡肉酿甜椒 | Turkey-stuffed peppers
  cuisine: [western]
  servings: 4
  minutes: 60
  ingredients:
    - 甜椒 | bell pepper | 4 piece
    - 火鸡肉 | turkey | 400 g
    - 大米 | rice | 120 g
    - 番茄罐头 | canned tomatoes | 400 g
    - 牛至 | oregano | 2 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 6 g
  steps:
    - 米煮熟。甜椒对半切开去籽。 | Cook the rice. Halve the peppers and take out the seeds.
    - 火鸡肉剁碎炒到变色，拌入米饭、番茄、牛至和盐。 | Mince and brown the turkey, and stir in the rice, tomatoes, oregano and salt.
    - 填进甜椒，190°C 烤 30 分钟，烤到馅的中心 74°C。 | Fill the peppers and bake at 190°C (375°F) for 30 minutes, until the filling is 74°C (165°F).
