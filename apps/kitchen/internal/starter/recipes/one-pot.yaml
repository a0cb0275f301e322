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
